import { boolean } from '../../base/arguments.js';
import {
  asIntegers,
  asTensor,
  type IntegersLike,
  type TensorLike,
} from '../../convert/operands.js';
import { apply } from '../../tensor/apply.js';
import type { Tensor } from '../../tensor/tensor.js';

/** In the order of `Reduction` in src/kernels/reduce/reduce.h. */
export const enum Reduction {
  Sum,
  Mean,
  Prod,
  Max,
  Min,
  Any,
  All,
  L1,
  L2,
  MaxAbs,
  SumSquare,
  LogSum,
  LogSumExp,
  Variance,
  Std,
}

/** Which axes to reduce. */
export interface AxisOptions {
  /** One axis or several; negative ones count from the end, and `[]` reduces nothing. Default: all. */
  axis?: IntegersLike | null;
  /** Keeps each reduced axis, with size 1. Default: false. */
  keepdims?: boolean;
}

/** A reduction under NumPy's rules for axes and dtypes. */
export function reduceLikeNumpy(
  reduction: Reduction,
  x: TensorLike,
  { axis = null, keepdims = false }: AxisOptions,
  correction = 0,
): Tensor {
  const attributes = [reduction, boolean('keepdims', keepdims), axis !== null, true, correction];
  const data = asTensor(x);
  return apply('Reduce', axis === null ? [data] : [data, asIntegers('axis', axis)], attributes);
}
