import { count, readOptions } from '../../base/arguments.js';
import type { DType } from '../../base/dtypes.js';
import { showList, TensorError } from '../../base/errors.js';
import { cast } from '../../convert/into-heap.js';
import type { TensorLike } from '../../convert/operands.js';
import type { Tensor } from '../../tensor/tensor.js';
import { asCounts, asFloats, withDType } from '../core/operands.js';
import { item } from '../core/read.js';
import { add, maximum } from '../elementwise/arithmetic.js';
import { isclose, type CloseOptions } from '../elementwise/composed.js';
import { scatterElements } from '../indexing/gather.js';
import { zeros } from '../layout/create.js';
import { all, max } from './reduce.js';

/** Whether `isclose` holds for every element. It gives a boolean, so in a graph use `isclose`. */
export function allclose(a: TensorLike, b: TensorLike, options?: CloseOptions): boolean {
  return item(all(isclose(a, b, options)));
}

/** The options of {@link bincount}. */
export interface BincountOptions {
  /** What each element adds, in place of 1. The result is then of their float dtype. */
  weights?: TensorLike;
  /** The least length of the result. Default: 0. */
  minlength?: number;
}

/** How often each of 0, 1, 2 and so on occurs in a vector of integers, as int32. */
export function bincount(
  x: TensorLike,
  options?: BincountOptions,
): Tensor<'int32' | 'float16' | 'float32' | 'float64'> {
  const { weights, minlength = 0 } = readOptions(options, ['weights', 'minlength']);
  const bins = asCounts('the elements', x);
  if (bins.ndim !== 1)
    throw new TensorError('shape', `shape ${showList(bins.shape)} is not a vector`);
  const length = add(maximum(max(bins), count('minlength', minlength) - 1), 1);
  const tally = (dtype: DType, each: TensorLike): Tensor =>
    scatterElements(zeros([length], { dtype }), bins, each, { reduction: 'add' });
  if (weights === undefined) return tally('int32', 1);
  const terms = asFloats(weights);
  return cast(tally('float64', withDType(terms, 'float64')), terms.dtype);
}
