import { choice, count, integer, readOptions } from '../../base/arguments.js';
import { ScatterMode } from '../../base/constants.generated.js';
import type { DType } from '../../base/dtypes.js';
import {
  asElementsOf,
  asIndices,
  asTensor,
  flattened,
  type TensorLike,
} from '../../convert/operands.js';
import type { Like } from '../../convert/result-types.js';
import * as ops from '../../runtime/operators.generated.js';
import { apply, applyAll } from '../../tensor/apply.js';
import type { Tensor } from '../../tensor/tensor.js';
import { axisIn, sizesOf } from '../core/operands.js';
import type { DTypeOptions } from '../core/tensor.js';
import { expandDims } from '../layout/arrange.js';
import { zeros } from '../layout/create.js';

const REDUCTIONS = {
  none: ScatterMode.Replace,
  add: ScatterMode.Add,
  mul: ScatterMode.Multiply,
  max: ScatterMode.Max,
  min: ScatterMode.Min,
};

/** The options of `gatherElements`. */
export interface GatherOptions {
  /** The axis that the indices point into. Default: 0. */
  axis?: number;
}

/**
 * A tensor with the shape of `indices`, in which each element is `data` at the same coordinate with
 * `axis` replaced by the index there. The ranks are equal, and off `axis` the indices are no larger
 * than the data. A negative index counts from the end; one out of range is an error.
 */
export function gatherElements<X extends TensorLike>(
  data: X,
  indices: TensorLike,
  options?: GatherOptions | number,
): Like<X> {
  const { axis = 0 } = readOptions(options, ['axis'], 'axis');
  const inputs = [asTensor(data), asIndices(indices)];
  return apply(ops.GatherElements({ axis: integer('axis', axis) }), inputs);
}

/** The options of `takeAlongAxis`. */
export interface TakeAlongAxisOptions {
  /** The axis that the indices point into, or `null` for the flattened tensor. Default: -1. */
  axis?: number | null;
}

/** As `gatherElements`, but off `axis` the two broadcast. It applies what `argsort` gives. */
export function takeAlongAxis<X extends TensorLike>(
  x: X,
  indices: TensorLike,
  options?: TakeAlongAxisOptions | number | null,
): Like<X> {
  const { axis = -1 } = readOptions(options, ['axis'], 'axis');
  const inputs = [axis === null ? flattened(x) : asTensor(x), asIndices(indices)];
  return apply(ops.GatherElements({ axis: integer('axis', axis ?? 0), broadcasts: true }), inputs);
}

/** The options of `take`. */
export interface TakeOptions {
  /** The axis that the indices point into. Default: the flattened tensor. */
  axis?: number | null;
}

/** A copy of `x` in which the axes of `indices` replace `axis`, such as rows of an embedding table. */
export function take<X extends TensorLike>(
  x: X,
  indices: TensorLike,
  options?: TakeOptions | number | null,
): Like<X> {
  const { axis = null } = readOptions(options, ['axis'], 'axis');
  const inputs = [axis === null ? flattened(x) : asTensor(x), asIndices(indices)];
  return apply(ops.Gather({ axis: integer('axis', axis ?? 0) }), inputs);
}

/** The options of `scatterElements`. */
export interface ScatterOptions extends GatherOptions {
  /** How an update meets the element in its place. Default: 'none', with which the last one wins. */
  reduction?: 'none' | 'add' | 'mul' | 'max' | 'min';
}

/**
 * A copy of `data` with `updates` applied to the elements that `gatherElements` would read. The
 * updates have the dtype of the data, and are a scalar or have the shape of `indices`.
 */
export function scatterElements<X extends TensorLike>(
  data: X,
  indices: TensorLike,
  updates: TensorLike,
  options?: ScatterOptions,
): Like<X> {
  const { axis = 0, reduction = 'none' } = readOptions(options, ['axis', 'reduction']);
  const mode = choice('reduction', reduction, REDUCTIONS);
  const target = asTensor(data);
  const inputs = [target, asIndices(indices), asElementsOf(target, updates)];
  return apply(ops.ScatterElements({ axis: integer('axis', axis), mode }), inputs);
}

/** The options of {@link oneHot}. */
export interface OneHotOptions<D extends DType = DType> extends DTypeOptions<D> {
  /** Where the new axis goes. Default: -1. */
  axis?: number;
}

/** `eye(depth).at(indices)`: for each index, `depth` zeros with a one at that position. float32 by default. */
export function oneHot<D extends DType = 'float32'>(
  indices: TensorLike,
  depth: number,
  options?: OneHotOptions<D>,
): Tensor<D> {
  const { axis = -1, dtype } = readOptions(options, ['axis', 'dtype']);
  const positions = expandDims(asIndices(indices), integer('axis', axis));
  const along = axisIn(positions, axis);
  const shape = [
    sizesOf(positions, 0, along),
    count('depth', depth),
    sizesOf(positions, along + 1),
  ];
  return scatterElements(zeros(shape, { dtype }), positions, 1, { axis });
}

/**
 * The coordinates of the elements that are not zero, in row-major order: one int32 vector for each
 * axis, so that `x.at(...nonzero(x))` gives those elements.
 */
export function nonzero(x: TensorLike): Tensor<'int32'>[] {
  return applyAll(ops.NonZero({ perAxis: true }), [asTensor(x)]);
}
