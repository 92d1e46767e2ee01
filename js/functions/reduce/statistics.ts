import { boolean, number, readOptions, refuse } from '../../base/arguments.js';
import { Reduction } from '../../base/constants.generated.js';
import {
  asIntegers,
  asTensor,
  flattened,
  type Axes,
  type TensorLike,
} from '../../convert/operands.js';
import type { Floating, Total } from '../../convert/result-types.js';
import * as ops from '../../runtime/operators.generated.js';
import { apply } from '../../tensor/apply.js';
import type { Tensor } from '../../tensor/tensor.js';
import { reduceLikeNumpy, type AxisOptions } from './reduction.js';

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

function spread(reduction: Reduction, x: TensorLike, options?: VarianceOptions | Axes): Tensor {
  const { ddof = 0, axis, keepdims } = readOptions(options, ['axis', 'keepdims', 'ddof'], 'axis');
  return reduceLikeNumpy(reduction, x, { axis, keepdims }, number('ddof', ddof));
}

/** The mean squared deviation from the mean. Integers and bools give float32. */
export function variance<X extends TensorLike>(
  x: X,
  options?: VarianceOptions | Axes,
): Floating<X> {
  return spread(Reduction.Variance, x, options);
}

/** The standard deviation: the square root of `variance`. */
export function std<X extends TensorLike>(x: X, options?: VarianceOptions | Axes): Floating<X> {
  return spread(Reduction.Std, x, options);
}

/** The vector norm of the elements along the axes, as NumPy's `vector_norm`. Integers give float32. */
export function norm<X extends TensorLike>(x: X, options?: NormOptions): Floating<X> {
  const { ord = 2, axis, keepdims } = readOptions(options, ['axis', 'keepdims', 'ord']);
  const reduction = NORMS.get(ord) ?? refuse('ord', '1, 2 or Infinity', ord);
  return reduceLikeNumpy(reduction, x, { axis, keepdims });
}

/** `log(sum(exp(x)))`, computed without overflow. Integers give float32. */
export function logsumexp<X extends TensorLike>(x: X, options?: AxisOptions | Axes): Floating<X> {
  return reduceLikeNumpy(
    Reduction.LogSumExp,
    x,
    readOptions(options, ['axis', 'keepdims'], 'axis'),
  );
}

/** Running sums. Floats add up in float64; integers and bools widen to 64 bits. */
export function cumsum<X extends TensorLike>(
  x: X,
  options?: CumsumOptions | number | null,
): Total<X> {
  const given = readOptions(options, ['axis', 'exclusive', 'reverse'], 'axis');
  const { axis = null, exclusive = false, reverse = false } = given;
  const op = ops.CumSum({
    exclusive: boolean('exclusive', exclusive),
    reverse: boolean('reverse', reverse),
    followsNumpy: true,
  });
  const data = axis === null ? flattened(x) : asTensor(x);
  return apply(op, [data, asIntegers('axis', axis ?? 0)]);
}
