import { choice, integer, readOptions } from '../../base/arguments.js';
import { ScatterMode } from '../../base/constants.generated.js';
import {
  asElementsOf,
  asIndices,
  asTensor,
  flattened,
  type TensorLike,
} from '../../convert/operands.js';
import type { Like } from '../../convert/result-types.js';
import * as ops from '../../runtime/operators.generated.js';
import { apply } from '../../tensor/apply.js';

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
