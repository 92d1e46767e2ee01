import { integer, number, readOptions, refuse } from '../../base/arguments.js';
import { asTensor, type TensorLike } from '../../convert/operands.js';
import type { Floating } from '../../convert/result-types.js';
import * as ops from '../../runtime/operators.generated.js';
import { apply } from '../../tensor/apply.js';

/** Options of `softmax`, `logSoftmax` and `normalize`. */
export interface LineOptions {
  /** Negative axes count from the end. Default: -1. */
  axis?: number;
}

/** Options of `layerNorm`. */
export interface LayerNormOptions {
  /** Multiplies the result; it broadcasts to `x`. */
  scale?: TensorLike;
  /** Is added last; it broadcasts to `x`. */
  bias?: TensorLike;
  /** The mean and variance are taken over this axis and all after it. Default: -1. */
  axis?: number;
  /** Is added to the variance. Default: 1e-5. */
  epsilon?: number;
}

function lineAxis(options?: LineOptions | number): number {
  const { axis = -1 } = readOptions(options, ['axis'], 'axis');
  return integer('axis', axis);
}

/** `exp(x) / sum(exp(x))` along an axis, computed without overflow. Integers give float32. */
export function softmax<X extends TensorLike>(x: X, options?: LineOptions | number): Floating<X> {
  return apply(ops.Softmax({ axis: lineAxis(options) }), [asTensor(x)]);
}

/** The logarithm of `softmax`, which stays accurate where that would round to 0. */
export function logSoftmax<X extends TensorLike>(
  x: X,
  options?: LineOptions | number,
): Floating<X> {
  return apply(ops.Softmax({ axis: lineAxis(options), log: true }), [asTensor(x)]);
}

/** Divides by the L2 norm along an axis. Where that is 0, the result is 0. Integers give float32. */
export function normalize<X extends TensorLike>(x: X, options?: LineOptions): Floating<X> {
  // A bare number is not the axis here: PyTorch takes the order of the norm in that place.
  const { axis = -1 } = readOptions(options, ['axis']);
  return apply(ops.Normalize({ axis: integer('axis', axis) }), [asTensor(x)]);
}

/** `(x - mean) / sqrt(variance + epsilon) * scale + bias`. Integers give float32. */
export function layerNorm<X extends TensorLike>(x: X, options?: LayerNormOptions): Floating<X> {
  const given = readOptions(options, ['scale', 'bias', 'axis', 'epsilon']);
  const { scale, bias, axis = -1, epsilon = 1e-5 } = given;
  if (number('epsilon', epsilon) < 0) refuse('epsilon', 'at least 0', epsilon);
  // The operator rounds plain numbers, to the dtype that it computes in.
  const weights = [scale, bias].map((w) => (w === undefined ? w : asTensor(w, 'float64')));
  const op = ops.LayerNormalization({ axis: integer('axis', axis), epsilon });
  return apply(op, [asTensor(x), ...weights]);
}
