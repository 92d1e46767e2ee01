/* eslint-disable prefer-rest-params -- see surplus.ts */
import { boolean, dtypeCode, integer, readOptions } from '../../base/arguments.js';
import { asIntegers, asTensor, type TensorLike } from '../../convert/operands.js';
import { apply, applyAll } from '../../tensor/apply.js';
import { call } from '../../runtime/lifetime.js';
import { refuseAfterOptions } from '../../runtime/surplus.js';
import type { Tensor } from '../../tensor/tensor.js';
import { reshape } from '../layout/reshape.js';

/** Options of `sort` and `argsort`. */
export interface SortOptions {
  /** With `null`, `x` is flattened. Default: -1. */
  axis?: number | null;
  /** Puts the largest first. Default: false. */
  descending?: boolean;
}

/** Options of `topk`. */
export interface TopKOptions {
  /** Default: -1. */
  axis?: number;
  /** With false, the smallest elements instead, smallest first. Default: true. */
  largest?: boolean;
}

/** What `topk` gives. */
export interface TopK {
  /** The elements, the most extreme first. */
  values: Tensor;
  /** Their int32 positions along the axis. */
  indices: Tensor;
}

function sortAlong(name: 'sort' | 'argsort', x: TensorLike, options?: SortOptions): Tensor {
  return call(name, () => {
    const { axis = -1, descending = false } = readOptions(options, ['axis', 'descending']);
    const attributes = [
      integer('axis', axis ?? 0),
      boolean('descending', descending),
      name === 'argsort',
    ];
    return apply('Sort', [axis === null ? reshape(x, -1) : asTensor(x)], attributes);
  });
}

/** A sorted copy. The sort is stable, and NaN is the largest value. */
export function sort(x: TensorLike, options?: SortOptions): Tensor {
  refuseAfterOptions('sort', arguments, 2);
  return sortAlong('sort', x, options);
}

/** The int32 positions that would sort `x`. Equal elements keep their order. */
export function argsort(x: TensorLike, options?: SortOptions): Tensor {
  refuseAfterOptions('argsort', arguments, 2);
  return sortAlong('argsort', x, options);
}

/**
 * The `k` largest elements along an axis, in order, and their positions. Ties go by lower position,
 * and NaN is the largest value. `k` is at most the size of the axis.
 */
export function topk(x: TensorLike, k: number | bigint | Tensor, options?: TopKOptions): TopK {
  refuseAfterOptions('topk', arguments, 3);
  return call('topk', () => {
    const { axis = -1, largest = true } = readOptions(options, ['axis', 'largest']);
    const attributes = [integer('axis', axis), boolean('largest', largest), dtypeCode('int32')];
    const [values, indices] = applyAll('TopK', [asTensor(x), asIntegers('k', k)], attributes);
    return { values, indices };
  });
}
