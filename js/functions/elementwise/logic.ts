import { BinaryKind, UnaryKind } from '../../base/constants.generated.js';
import type { TensorLike } from '../../convert/operands.js';
import type { Tensor } from '../../tensor/tensor.js';
import { comparison, unary } from './kinds.js';

/** `a == b`, broadcast, as bool. NaN equals nothing. */
export function equal(a: TensorLike, b: TensorLike): Tensor<'bool'> {
  return comparison(BinaryKind.Equal, a, b);
}

/** `a != b`, broadcast, as bool. */
export function notEqual(a: TensorLike, b: TensorLike): Tensor<'bool'> {
  return comparison(BinaryKind.NotEqual, a, b);
}

/** `a < b`, broadcast, as bool. */
export function less(a: TensorLike, b: TensorLike): Tensor<'bool'> {
  return comparison(BinaryKind.Less, a, b);
}

/** `a <= b`, broadcast, as bool. */
export function lessEqual(a: TensorLike, b: TensorLike): Tensor<'bool'> {
  return comparison(BinaryKind.LessOrEqual, a, b);
}

/** `a > b`, broadcast, as bool. */
export function greater(a: TensorLike, b: TensorLike): Tensor<'bool'> {
  return comparison(BinaryKind.Greater, a, b);
}

/** `a >= b`, broadcast, as bool. */
export function greaterEqual(a: TensorLike, b: TensorLike): Tensor<'bool'> {
  return comparison(BinaryKind.GreaterOrEqual, a, b);
}

/** Whether both are non-zero, broadcast. */
export function logicalAnd(a: TensorLike, b: TensorLike): Tensor<'bool'> {
  return comparison(BinaryKind.And, a, b);
}

/** Whether either is non-zero, broadcast. */
export function logicalOr(a: TensorLike, b: TensorLike): Tensor<'bool'> {
  return comparison(BinaryKind.Or, a, b);
}

/** Whether exactly one is non-zero, broadcast. */
export function logicalXor(a: TensorLike, b: TensorLike): Tensor<'bool'> {
  return comparison(BinaryKind.Xor, a, b);
}

/** Whether each element is zero. */
export function logicalNot(x: TensorLike): Tensor<'bool'> {
  return unary(UnaryKind.Not, x);
}

/** Whether each element is NaN. */
export function isnan(x: TensorLike): Tensor<'bool'> {
  return unary(UnaryKind.IsNaN, x);
}

/** Whether each element is an infinity of either sign. */
export function isinf(x: TensorLike): Tensor<'bool'> {
  return unary(UnaryKind.IsInf, x);
}
