/* eslint-disable prefer-rest-params -- see surplus.ts */
import { integer, oneOf, readOptions } from '../../base/arguments.js';
import { asElementsOf, asIndices, asTensor, type TensorLike } from '../../convert/operands.js';
import { apply } from '../../tensor/apply.js';
import { call } from '../../runtime/lifetime.js';
import { refuseAfterOptions } from '../../runtime/surplus.js';
import type { Tensor } from '../../tensor/tensor.js';
import { reshape } from '../layout/reshape.js';

const REDUCTIONS = ['none', 'add', 'mul', 'max', 'min'] as const;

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
export function gatherElements(
  data: TensorLike,
  indices: TensorLike,
  options?: GatherOptions,
): Tensor {
  refuseAfterOptions('gatherElements', arguments, 3);
  return call('gatherElements', () => {
    const { axis = 0 } = readOptions(options, ['axis']);
    const inputs = [asTensor(data), asIndices(indices)];
    return apply('GatherElements', inputs, [integer('axis', axis), false]);
  });
}

/** The options of `takeAlongAxis`. */
export interface TakeAlongAxisOptions {
  /** The axis that the indices point into, or `null` for the flattened tensor. Default: -1. */
  axis?: number | null;
}

/** As `gatherElements`, but off `axis` the two broadcast. It applies what `argsort` gives. */
export function takeAlongAxis(
  x: TensorLike,
  indices: TensorLike,
  options?: TakeAlongAxisOptions,
): Tensor {
  refuseAfterOptions('takeAlongAxis', arguments, 3);
  return call('takeAlongAxis', () => {
    const { axis = -1 } = readOptions(options, ['axis']);
    const inputs = [axis === null ? reshape(x, -1) : asTensor(x), asIndices(indices)];
    return apply('GatherElements', inputs, [integer('axis', axis ?? 0), true]);
  });
}

/** The options of `take`. */
export interface TakeOptions {
  /** The axis that the indices point into. Default: the flattened tensor. */
  axis?: number | null;
}

/** A copy of `x` in which the axes of `indices` replace `axis`, such as rows of an embedding table. */
export function take(x: TensorLike, indices: TensorLike, options?: TakeOptions): Tensor {
  refuseAfterOptions('take', arguments, 3);
  return call('take', () => {
    const { axis = null } = readOptions(options, ['axis']);
    const inputs = [axis === null ? reshape(x, -1) : asTensor(x), asIndices(indices)];
    return apply('Gather', inputs, [integer('axis', axis ?? 0)]);
  });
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
export function scatterElements(
  data: TensorLike,
  indices: TensorLike,
  updates: TensorLike,
  options?: ScatterOptions,
): Tensor {
  refuseAfterOptions('scatterElements', arguments, 4);
  return call('scatterElements', () => {
    const { axis = 0, reduction = 'none' } = readOptions(options, ['axis', 'reduction']);
    const attributes = [integer('axis', axis), oneOf('reduction', reduction, REDUCTIONS)];
    const target = asTensor(data);
    const inputs = [target, asIndices(indices), asElementsOf(target, updates)];
    return apply('ScatterElements', inputs, attributes);
  });
}
