/* eslint-disable prefer-rest-params -- see surplus.ts */
import { boolean, number, readOptions, refuse } from '../../base/arguments.js';
import { asIntegers, asTensor, type TensorLike } from '../../convert/operands.js';
import { reduceLikeNumpy, Reduction, type AxisOptions } from './reduction.js';
import { apply } from '../../tensor/apply.js';
import { call } from '../../runtime/lifetime.js';
import { refuseAfterOptions } from '../../runtime/surplus.js';
import type { Tensor } from '../../tensor/tensor.js';
import { reshape } from '../layout/reshape.js';

/** Options of `variance` and `std`. */
export interface VarianceOptions extends AxisOptions {
  /** The divisor is the count of elements less this; 1 gives the sample variance. Default: 0. */
  ddof?: number;
}

/** Options of `norm`. */
export interface NormOptions extends AxisOptions {
  /** 1 for the sum of magnitudes, 2 for the Euclidean norm, `Infinity` for the largest magnitude. Default: 2. */
  ord?: number;
}

/** Options of `cumsum`. */
export interface CumsumOptions {
  /** Default: `x` is flattened. */
  axis?: number | null;
  /** Each sum leaves out its own element, so the first is 0. Default: false. */
  exclusive?: boolean;
  /** The sums run from the end. Default: false. */
  reverse?: boolean;
}

const NORMS = new Map([
  [1, Reduction.L1],
  [2, Reduction.L2],
  [Infinity, Reduction.MaxAbs],
]);

function spread(
  name: string,
  reduction: Reduction,
  x: TensorLike,
  options?: VarianceOptions,
): Tensor {
  return call(name, () => {
    const { ddof = 0, axis, keepdims } = readOptions(options, ['axis', 'keepdims', 'ddof']);
    return reduceLikeNumpy(reduction, x, { axis, keepdims }, number('ddof', ddof));
  });
}

/** The mean squared deviation from the mean. Integers and bools give float32. */
export function variance(x: TensorLike, options?: VarianceOptions): Tensor {
  refuseAfterOptions('variance', arguments, 2);
  return spread('variance', Reduction.Variance, x, options);
}

/** The standard deviation: the square root of `variance`. */
export function std(x: TensorLike, options?: VarianceOptions): Tensor {
  refuseAfterOptions('std', arguments, 2);
  return spread('std', Reduction.Std, x, options);
}

/** The vector norm of the elements along the axes, as NumPy's `vector_norm`. Integers give float32. */
export function norm(x: TensorLike, options?: NormOptions): Tensor {
  refuseAfterOptions('norm', arguments, 2);
  return call('norm', () => {
    const { ord = 2, axis, keepdims } = readOptions(options, ['axis', 'keepdims', 'ord']);
    const reduction = NORMS.get(ord) ?? refuse('ord', '1, 2 or Infinity', ord);
    return reduceLikeNumpy(reduction, x, { axis, keepdims });
  });
}

/** `log(sum(exp(x)))`, computed without overflow. Integers give float32. */
export function logsumexp(x: TensorLike, options?: AxisOptions): Tensor {
  refuseAfterOptions('logsumexp', arguments, 2);
  return call('logsumexp', () =>
    reduceLikeNumpy(Reduction.LogSumExp, x, readOptions(options, ['axis', 'keepdims'])),
  );
}

/** Running sums. Floats add up in float64; integers and bools widen to 64 bits. */
export function cumsum(x: TensorLike, options?: CumsumOptions): Tensor {
  refuseAfterOptions('cumsum', arguments, 2);
  return call('cumsum', () => {
    const given = readOptions(options, ['axis', 'exclusive', 'reverse']);
    const { axis = null, exclusive = false, reverse = false } = given;
    const attributes = [boolean('exclusive', exclusive), boolean('reverse', reverse), true];
    const data = axis === null ? reshape(x, -1) : asTensor(x);
    return apply('CumSum', [data, asIntegers('axis', axis ?? 0)], attributes);
  });
}
