import { boolean, integer, readOptions } from '../../base/arguments.js';
import { asIntegers, asTensor, flattened, type TensorLike } from '../../convert/operands.js';
import type { Like } from '../../convert/result-types.js';
import * as ops from '../../runtime/operators.generated.js';
import { apply, applyAll } from '../../tensor/apply.js';
import type { Tensor } from '../../tensor/tensor.js';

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
export interface TopK<X = Tensor> {
  /** The elements, the most extreme first. */
  values: Like<X>;
  /** Their int32 positions along the axis. */
  indices: Tensor<'int32'>;
}

function sortAlong(
  givesPositions: boolean,
  x: TensorLike,
  options?: SortOptions | number | null,
): Tensor {
  const { axis = -1, descending = false } = readOptions(options, ['axis', 'descending'], 'axis');
  const op = ops.Sort({
    axis: integer('axis', axis ?? 0),
    descending: boolean('descending', descending),
    givesPositions,
  });
  return apply(op, [axis === null ? flattened(x) : asTensor(x)]);
}

/** A sorted copy. The sort is stable, and NaN is the largest value. */
export function sort<X extends TensorLike>(x: X, options?: SortOptions | number | null): Like<X> {
  return sortAlong(false, x, options);
}

/** The int32 positions that would sort `x`. Equal elements keep their order. */
export function argsort(x: TensorLike, options?: SortOptions | number | null): Tensor<'int32'> {
  return sortAlong(true, x, options);
}

/**
 * The `k` largest elements along an axis, in order, and their positions. Ties go by lower position,
 * and NaN is the largest value. `k` is at most the size of the axis.
 */
export function topk<X extends TensorLike>(
  x: X,
  k: number | bigint | Tensor,
  options?: TopKOptions | number,
): TopK<X> {
  const { axis = -1, largest = true } = readOptions(options, ['axis', 'largest'], 'axis');
  const op = ops.TopK({
    axis: integer('axis', axis),
    largest: boolean('largest', largest),
    positions: 'int32',
  });
  const [values, indices] = applyAll(op, [asTensor(x), asIntegers('k', k)]);
  return { values, indices };
}
