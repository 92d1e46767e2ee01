// The two operators behind every elementwise function. Not part of the public API.

import { asOperand, asTensor } from '../../convert/operands.js';
import { apply } from '../../tensor/apply.js';
import { call } from '../../runtime/lifetime.js';
import { refuseSurplus } from '../../runtime/surplus.js';
import type { Tensor } from '../../tensor/tensor.js';

/** As in src/kernels/elementwise/unary.h. */
export const enum UnaryKind {
  Neg,
  Abs,
  Sign,
  Floor,
  Ceil,
  Round,
  Relu,
  Sqrt,
  Reciprocal,
  Exp,
  Log,
  Sin,
  Cos,
  Tanh,
  Erf,
  Sigmoid,
  Softplus,
  Gelu,
  GeluTanh,
  LeakyRelu,
  HardSigmoid,
  HardSwish,
  IsNaN,
  IsInf,
  Not,
}

/** As in src/kernels/elementwise/binary.h. */
export const enum BinaryKind {
  Add,
  Sub,
  Mul,
  Div,
  TruncDiv,
  Pow,
  TruncPow,
  Mod,
  FMod,
  Max,
  Min,
  PRelu,
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  And,
  Or,
  Xor,
}

export function unary(
  name: string,
  kind: UnaryKind,
  x: unknown,
  given: ArrayLike<unknown>,
): Tensor {
  return call(name, () => {
    refuseSurplus(given, 1);
    return apply('Unary', [asTensor(x)], [kind, 0, 0]);
  });
}

export function binary(
  name: string,
  kind: BinaryKind,
  a: unknown,
  b: unknown,
  given: ArrayLike<unknown>,
): Tensor {
  return call(name, () => {
    refuseSurplus(given, 2);
    return apply('Binary', [asOperand(a), asOperand(b)], [kind]);
  });
}
