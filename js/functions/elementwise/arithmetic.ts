import { BinaryKind, UnaryKind } from '../../base/constants.generated.js';
import { asOperand, numbersAmong, type TensorLike } from '../../convert/operands.js';
import type { Floating, Like, Promoted } from '../../convert/result-types.js';
import * as ops from '../../runtime/operators.generated.js';
import { apply } from '../../tensor/apply.js';
import { binary, scaling, unary } from './kinds.js';

/** `a + b`, broadcast. Integers wrap. */
export function add<X extends TensorLike, Y extends TensorLike>(a: X, b: Y): Promoted<X, Y> {
  return binary(BinaryKind.Add, a, b);
}

/** `a - b`, broadcast. Integers wrap. */
export function subtract<X extends TensorLike, Y extends TensorLike>(a: X, b: Y): Promoted<X, Y> {
  return binary(BinaryKind.Sub, a, b);
}

/** `a * b`, broadcast. Integers wrap. */
export function multiply<X extends TensorLike, Y extends TensorLike>(a: X, b: Y): Promoted<X, Y> {
  return scaling(BinaryKind.Mul, a, b);
}

/** `a / b`, broadcast. Integers give float32. */
export function divide<X extends TensorLike, Y extends TensorLike>(
  a: X,
  b: Y,
): Floating<Promoted<X, Y>> {
  return scaling(BinaryKind.Div, a, b);
}

/** `a ** b`, broadcast. An integer to a negative integer power is an error. */
export function power<X extends TensorLike, Y extends TensorLike>(a: X, b: Y): Promoted<X, Y> {
  return binary(BinaryKind.Pow, a, b);
}

/** Python's `a % b`, which has the sign of `b`. An integer divided by zero leaves 0. */
export function remainder<X extends TensorLike, Y extends TensorLike>(a: X, b: Y): Promoted<X, Y> {
  return binary(BinaryKind.Mod, a, b);
}

/** The larger of each pair, broadcast; NaN if either is. */
export function maximum<X extends TensorLike, Y extends TensorLike>(a: X, b: Y): Promoted<X, Y> {
  return binary(BinaryKind.Max, a, b);
}

/** The smaller of each pair, broadcast; NaN if either is. */
export function minimum<X extends TensorLike, Y extends TensorLike>(a: X, b: Y): Promoted<X, Y> {
  return binary(BinaryKind.Min, a, b);
}

/** `minimum(maximum(x, min), max)`. Omit a bound, or pass `null`, to leave that side open. */
export function clip<X extends TensorLike, Y extends TensorLike = 0, Z extends TensorLike = 0>(
  x: X,
  min?: Y | null,
  max?: Z | null,
): Promoted<X, Y | Z> {
  const numbers = numbersAmong([x, min, max]);
  const bounds = [min, max].map((bound) =>
    bound === undefined || bound === null ? undefined : asOperand(bound, numbers),
  );
  return apply(ops.Clip(), [asOperand(x, numbers), ...bounds]);
}

/** `-x`. Integers wrap. */
export function negative<X extends TensorLike>(x: X): Like<X> {
  return unary(UnaryKind.Neg, x);
}

/** The magnitude. The lowest value of a signed integer dtype wraps to itself. */
export function abs<X extends TensorLike>(x: X): Like<X> {
  return unary(UnaryKind.Abs, x);
}

/** -1, 0 or 1; NaN stays. */
export function sign<X extends TensorLike>(x: X): Like<X> {
  return unary(UnaryKind.Sign, x);
}

/** Rounds down, keeping the dtype. */
export function floor<X extends TensorLike>(x: X): Like<X> {
  return unary(UnaryKind.Floor, x);
}

/** Rounds up, keeping the dtype. */
export function ceil<X extends TensorLike>(x: X): Like<X> {
  return unary(UnaryKind.Ceil, x);
}

/** Rounds to the nearest whole number, and halves to the even one, keeping the dtype. */
export function round<X extends TensorLike>(x: X): Like<X> {
  return unary(UnaryKind.Round, x);
}

/** The square root. Integers give float32. */
export function sqrt<X extends TensorLike>(x: X): Floating<X> {
  return unary(UnaryKind.Sqrt, x);
}

/** `e ** x`. Integers give float32. */
export function exp<X extends TensorLike>(x: X): Floating<X> {
  return unary(UnaryKind.Exp, x);
}

/** The natural logarithm. Integers give float32. */
export function log<X extends TensorLike>(x: X): Floating<X> {
  return unary(UnaryKind.Log, x);
}

/** The sine of radians. Integers give float32. */
export function sin<X extends TensorLike>(x: X): Floating<X> {
  return unary(UnaryKind.Sin, x);
}

/** The cosine of radians. Integers give float32. */
export function cos<X extends TensorLike>(x: X): Floating<X> {
  return unary(UnaryKind.Cos, x);
}

/** The hyperbolic tangent. Integers give float32. */
export function tanh<X extends TensorLike>(x: X): Floating<X> {
  return unary(UnaryKind.Tanh, x);
}

/** The error function. Integers give float32. */
export function erf<X extends TensorLike>(x: X): Floating<X> {
  return unary(UnaryKind.Erf, x);
}

/** The logarithm to base 10. Integers give float32. */
export function log10<X extends TensorLike>(x: X): Floating<X> {
  return unary(UnaryKind.Log10, x);
}

/** The tangent of radians. Integers give float32. */
export function tan<X extends TensorLike>(x: X): Floating<X> {
  return unary(UnaryKind.Tan, x);
}

/** The inverse of `sin`. Integers give float32. */
export function asin<X extends TensorLike>(x: X): Floating<X> {
  return unary(UnaryKind.Asin, x);
}

/** The inverse of `cos`. Integers give float32. */
export function acos<X extends TensorLike>(x: X): Floating<X> {
  return unary(UnaryKind.Acos, x);
}

/** The inverse of `tan`. Integers give float32. */
export function atan<X extends TensorLike>(x: X): Floating<X> {
  return unary(UnaryKind.Atan, x);
}

/** The angle of the point `(x, y)`, from -π to π, broadcast. Integers give float32. */
export function atan2<X extends TensorLike, Y extends TensorLike>(
  y: X,
  x: Y,
): Floating<Promoted<X, Y>> {
  return binary(BinaryKind.Atan2, y, x);
}

/** `log(1 + x)`, accurate near 0. Integers give float32. */
export function log1p<X extends TensorLike>(x: X): Floating<X> {
  return unary(UnaryKind.Log1p, x);
}

/** `exp(x) - 1`, accurate near 0. Integers give float32. */
export function expm1<X extends TensorLike>(x: X): Floating<X> {
  return unary(UnaryKind.Expm1, x);
}
