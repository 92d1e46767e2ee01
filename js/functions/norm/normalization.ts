/* eslint-disable prefer-rest-params -- see surplus.ts */
import { integer, number, readOptions, refuse } from '../../base/arguments.js';
import { asTensor, type TensorLike } from '../../convert/operands.js';
import { apply } from '../../tensor/apply.js';
import { call } from '../../runtime/lifetime.js';
import { refuseAfterOptions } from '../../runtime/surplus.js';
import type { Tensor } from '../../tensor/tensor.js';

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

function lineAxis(options?: LineOptions): number {
  const { axis = -1 } = readOptions(options, ['axis']);
  return integer('axis', axis);
}

/** `exp(x) / sum(exp(x))` along an axis, computed without overflow. Integers give float32. */
export function softmax(x: TensorLike, options?: LineOptions): Tensor {
  refuseAfterOptions('softmax', arguments, 2);
  return call('softmax', () => apply('Softmax', [asTensor(x)], [lineAxis(options), false, false]));
}

/** The logarithm of `softmax`, which stays accurate where that would round to 0. */
export function logSoftmax(x: TensorLike, options?: LineOptions): Tensor {
  refuseAfterOptions('logSoftmax', arguments, 2);
  return call('logSoftmax', () =>
    apply('Softmax', [asTensor(x)], [lineAxis(options), true, false]),
  );
}

/** Divides by the L2 norm along an axis. Where that is 0, the result is 0. Integers give float32. */
export function normalize(x: TensorLike, options?: LineOptions): Tensor {
  refuseAfterOptions('normalize', arguments, 2);
  return call('normalize', () => apply('LpNormalization', [asTensor(x)], [lineAxis(options)]));
}

/** `(x - mean) / sqrt(variance + epsilon) * scale + bias`. Integers give float32. */
export function layerNorm(x: TensorLike, options?: LayerNormOptions): Tensor {
  refuseAfterOptions('layerNorm', arguments, 2);
  return call('layerNorm', () => {
    const given = readOptions(options, ['scale', 'bias', 'axis', 'epsilon']);
    const { scale, bias, axis = -1, epsilon = 1e-5 } = given;
    if (number('epsilon', epsilon) < 0) refuse('epsilon', 'at least 0', epsilon);
    // The operator rounds plain numbers, to the dtype that it computes in.
    const weights = [scale, bias].map((w) => (w === undefined ? w : asTensor(w, 'float64')));
    return apply(
      'LayerNormalization',
      [asTensor(x), ...weights],
      [integer('axis', axis), epsilon, false],
    );
  });
}
