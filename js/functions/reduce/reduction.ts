import { boolean } from '../../base/arguments.js';
import type { Reduction } from '../../base/constants.generated.js';
import {
  asIntegers,
  asTensor,
  type IntegersLike,
  type TensorLike,
} from '../../convert/operands.js';
import * as ops from '../../runtime/operators.generated.js';
import { apply } from '../../tensor/apply.js';
import type { Tensor } from '../../tensor/tensor.js';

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
  const op = ops.Reduce({
    reduction,
    keepDims: boolean('keepdims', keepdims),
    noopWithEmptyAxes: axis !== null,
    followsNumpy: true,
    correction,
  });
  const data = asTensor(x);
  return apply(op, axis === null ? [data] : [data, asIntegers('axis', axis)]);
}
