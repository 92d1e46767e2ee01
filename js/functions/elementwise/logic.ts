/* eslint-disable prefer-rest-params -- see surplus.ts */
import type { TensorLike } from '../../convert/operands.js';
import type { Tensor } from '../../tensor/tensor.js';
import { binary, BinaryKind, unary, UnaryKind } from './kinds.js';

/** `a == b`, broadcast, as bool. NaN equals nothing. */
export function equal(a: TensorLike, b: TensorLike): Tensor {
  return binary('equal', BinaryKind.Equal, a, b, arguments);
}

/** `a != b`, broadcast, as bool. */
export function notEqual(a: TensorLike, b: TensorLike): Tensor {
  return binary('notEqual', BinaryKind.NotEqual, a, b, arguments);
}

/** `a < b`, broadcast, as bool. */
export function less(a: TensorLike, b: TensorLike): Tensor {
  return binary('less', BinaryKind.Less, a, b, arguments);
}

/** `a <= b`, broadcast, as bool. */
export function lessEqual(a: TensorLike, b: TensorLike): Tensor {
  return binary('lessEqual', BinaryKind.LessOrEqual, a, b, arguments);
}

/** `a > b`, broadcast, as bool. */
export function greater(a: TensorLike, b: TensorLike): Tensor {
  return binary('greater', BinaryKind.Greater, a, b, arguments);
}

/** `a >= b`, broadcast, as bool. */
export function greaterEqual(a: TensorLike, b: TensorLike): Tensor {
  return binary('greaterEqual', BinaryKind.GreaterOrEqual, a, b, arguments);
}

/** Whether both are non-zero, broadcast. */
export function logicalAnd(a: TensorLike, b: TensorLike): Tensor {
  return binary('logicalAnd', BinaryKind.And, a, b, arguments);
}

/** Whether either is non-zero, broadcast. */
export function logicalOr(a: TensorLike, b: TensorLike): Tensor {
  return binary('logicalOr', BinaryKind.Or, a, b, arguments);
}

/** Whether exactly one is non-zero, broadcast. */
export function logicalXor(a: TensorLike, b: TensorLike): Tensor {
  return binary('logicalXor', BinaryKind.Xor, a, b, arguments);
}

/** Whether each element is zero. */
export function logicalNot(x: TensorLike): Tensor {
  return unary('logicalNot', UnaryKind.Not, x, arguments);
}

/** Whether each element is NaN. */
export function isnan(x: TensorLike): Tensor {
  return unary('isnan', UnaryKind.IsNaN, x, arguments);
}

/** Whether each element is an infinity of either sign. */
export function isinf(x: TensorLike): Tensor {
  return unary('isinf', UnaryKind.IsInf, x, arguments);
}
