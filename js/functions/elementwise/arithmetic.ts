/* eslint-disable prefer-rest-params -- see surplus.ts */
import { asOperand, type TensorLike } from '../../convert/operands.js';
import { apply } from '../../tensor/apply.js';
import { call } from '../../runtime/lifetime.js';
import { refuseSurplus } from '../../runtime/surplus.js';
import type { Tensor } from '../../tensor/tensor.js';
import { binary, BinaryKind, unary, UnaryKind } from './kinds.js';

/** `a + b`, broadcast. Integers wrap. */
export function add(a: TensorLike, b: TensorLike): Tensor {
  return binary('add', BinaryKind.Add, a, b, arguments);
}

/** `a - b`, broadcast. Integers wrap. */
export function subtract(a: TensorLike, b: TensorLike): Tensor {
  return binary('subtract', BinaryKind.Sub, a, b, arguments);
}

/** `a * b`, broadcast. Integers wrap. */
export function multiply(a: TensorLike, b: TensorLike): Tensor {
  return binary('multiply', BinaryKind.Mul, a, b, arguments);
}

/** `a / b`, broadcast. Integers give float32. */
export function divide(a: TensorLike, b: TensorLike): Tensor {
  return binary('divide', BinaryKind.Div, a, b, arguments);
}

/** `a ** b`, broadcast. An integer to a negative integer power is an error. */
export function power(a: TensorLike, b: TensorLike): Tensor {
  return binary('power', BinaryKind.Pow, a, b, arguments);
}

/** Python's `a % b`, which has the sign of `b`. An integer divided by zero leaves 0. */
export function remainder(a: TensorLike, b: TensorLike): Tensor {
  return binary('remainder', BinaryKind.Mod, a, b, arguments);
}

/** The larger of each pair, broadcast; NaN if either is. */
export function maximum(a: TensorLike, b: TensorLike): Tensor {
  return binary('maximum', BinaryKind.Max, a, b, arguments);
}

/** The smaller of each pair, broadcast; NaN if either is. */
export function minimum(a: TensorLike, b: TensorLike): Tensor {
  return binary('minimum', BinaryKind.Min, a, b, arguments);
}

/** `minimum(maximum(x, min), max)`. Omit a bound, or pass `null`, to leave that side open. */
export function clip(x: TensorLike, min?: TensorLike | null, max?: TensorLike | null): Tensor {
  return call('clip', () => {
    refuseSurplus(arguments, 3);
    const bounds = [min, max].map((bound) =>
      bound === undefined || bound === null ? undefined : asOperand(bound),
    );
    return apply('Clip', [asOperand(x), ...bounds]);
  });
}

/** `-x`. Integers wrap. */
export function negative(x: TensorLike): Tensor {
  return unary('negative', UnaryKind.Neg, x, arguments);
}

/** The magnitude. The lowest value of a signed integer dtype wraps to itself. */
export function abs(x: TensorLike): Tensor {
  return unary('abs', UnaryKind.Abs, x, arguments);
}

/** -1, 0 or 1; NaN stays. */
export function sign(x: TensorLike): Tensor {
  return unary('sign', UnaryKind.Sign, x, arguments);
}

/** Rounds down, keeping the dtype. */
export function floor(x: TensorLike): Tensor {
  return unary('floor', UnaryKind.Floor, x, arguments);
}

/** Rounds up, keeping the dtype. */
export function ceil(x: TensorLike): Tensor {
  return unary('ceil', UnaryKind.Ceil, x, arguments);
}

/** Rounds to the nearest whole number, and halves to the even one, keeping the dtype. */
export function round(x: TensorLike): Tensor {
  return unary('round', UnaryKind.Round, x, arguments);
}

/** The square root. Integers give float32. */
export function sqrt(x: TensorLike): Tensor {
  return unary('sqrt', UnaryKind.Sqrt, x, arguments);
}

/** `e ** x`. Integers give float32. */
export function exp(x: TensorLike): Tensor {
  return unary('exp', UnaryKind.Exp, x, arguments);
}

/** The natural logarithm. Integers give float32. */
export function log(x: TensorLike): Tensor {
  return unary('log', UnaryKind.Log, x, arguments);
}

/** The sine of radians. Integers give float32. */
export function sin(x: TensorLike): Tensor {
  return unary('sin', UnaryKind.Sin, x, arguments);
}

/** The cosine of radians. Integers give float32. */
export function cos(x: TensorLike): Tensor {
  return unary('cos', UnaryKind.Cos, x, arguments);
}

/** The hyperbolic tangent. Integers give float32. */
export function tanh(x: TensorLike): Tensor {
  return unary('tanh', UnaryKind.Tanh, x, arguments);
}

/** The error function. Integers give float32. */
export function erf(x: TensorLike): Tensor {
  return unary('erf', UnaryKind.Erf, x, arguments);
}
