import { dtypeName, integers, readOptions } from '../../base/arguments.js';
import type { DType } from '../../base/dtypes.js';
import { cast, fromData } from '../../convert/into-heap.js';
import { asIntegers, asTensor, type TensorLike } from '../../convert/operands.js';
import type { DTypeOf, Like } from '../../convert/result-types.js';
import * as ops from '../../runtime/operators.generated.js';
import { apply } from '../../tensor/apply.js';
import { Tensor } from '../../tensor/tensor.js';

/** Options of the functions that make a tensor. */
export interface DTypeOptions<D extends DType = DType> {
  /** The type of the elements. */
  dtype?: D;
}

/** Options of {@link tensor}. */
export interface TensorOptions<D extends DType = DType> extends DTypeOptions<D> {
  /** The sizes, which must account for every element; one may be -1. Default: those of the data. */
  shape?: readonly number[];
}

/**
 * Copies data into a new tensor: a typed array, nested arrays, a number, bigint or boolean, an
 * `ImageData` or a `Drawable` (uint8 `[height, width, 4]`), `{ type, data, dims }`, or another tensor. An
 * `ArrayBuffer` or a `DataView` is the raw bytes of `dtype`.
 *
 * Plain numbers default to float32. With dtype float16 a `Uint16Array` is bits. A ragged array, or a
 * value that an integer dtype cannot hold, is an error.
 */
export function tensor<
  X extends TensorLike | ArrayBufferLike | DataView,
  D extends DType = DTypeOf<X>,
>(data: X, options?: TensorOptions<D>): Tensor<D> {
  const given = readOptions(options, ['shape', 'dtype']);
  const dtype = given.dtype === undefined ? undefined : dtypeName(given.dtype);
  const shape = given.shape ?? undefined;
  const shaped = (x: Tensor, sizes: unknown): Tensor =>
    sizes === undefined ? x : apply(ops.Reshape({}), [x, asIntegers('shape', sizes)]);
  if (data instanceof Tensor) return shaped(cast(data, dtype), shape);
  const sizes = shape === undefined ? undefined : integers('shape', shape);
  if (sizes?.includes(-1)) return shaped(fromData(data, { dtype }), sizes);
  return fromData(data, { shape: sizes, dtype });
}

/** A new contiguous tensor with the same elements. */
export function copy<X extends TensorLike>(x: X): Like<X> {
  return cast(asTensor(x));
}

/**
 * A new contiguous tensor of another dtype. Floats become integers by truncating and saturating, with
 * NaN as 0; integers wrap.
 */
export function astype<D extends DType>(x: TensorLike, dtype: D): Tensor<D> {
  const to = dtypeName(dtype);
  // Plain numbers must not be rounded to float32 on the way.
  return cast(asTensor(x, 'float64'), to);
}
