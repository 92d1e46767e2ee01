// What functions use to take a `TensorLike`. Inside `call`, the tensors made here are temporaries.

import { integers, listOf } from '../base/arguments.js';
import type { DType, Scalar, TypedArray } from '../base/dtypes.js';
import { isTracing, sizeNamed } from '../tensor/open-trace.js';
import { apply } from '../tensor/apply.js';
import { heap } from '../runtime/core.js';
import { Tensor } from '../tensor/tensor.js';
import { allocate, fromData } from './into-heap.js';

/** Arrays of elements, or of typed arrays, to any depth. */
export type NestedArray = readonly (Scalar | TypedArray | NestedArray)[];

/** A tensor of onnxruntime-web or transformers.js. */
export interface ForeignTensor {
  readonly type: string;
  readonly data: ArrayLike<unknown>;
  readonly dims: readonly number[];
}

/** An `ImageData`, or anything with its fields. */
export interface ImageLike {
  readonly data: TypedArray;
  readonly width: number;
  readonly height: number;
  /** Default: 4. */
  readonly channels?: number;
}

/** Whatever `tensor` takes. Any function takes these in place of a tensor. */
export type TensorLike = Tensor | Scalar | TypedArray | NestedArray | ForeignTensor | ImageLike;

/**
 * One integer, an integer tensor, or a list of those. Inside `graph` the tensors may be symbolic, and a
 * list may hold the names of dimensions, as `x.shape` gives them.
 */
export type IntegersLike =
  number | bigint | readonly (number | bigint | string | Tensor)[] | TypedArray | Tensor;

/** Plain numbers take the dtype `numbers`: float32 by default. */
export function asTensor(value: unknown, numbers?: DType): Tensor {
  return value instanceof Tensor ? value : fromData(value, { numbers });
}

/** As `asTensor`, but a number or bigint stays a weak scalar. */
export function asOperand(value: unknown): Tensor | number | bigint {
  return typeof value === 'number' || typeof value === 'bigint' ? value : asTensor(value);
}

/** Positions or a mask: plain numbers are integers, and a fraction is an 'index' error. */
export function asIndices(value: unknown): Tensor {
  return value instanceof Tensor ? value : fromData(value, { numbers: 'int64', code: 'index' });
}

function integerVector(role: string, value: unknown): Tensor {
  const list = integers(role, value);
  const [vector, address] = allocate('int64', [list.length]);
  const elements = new BigInt64Array(heap(), address, list.length);
  // No size or axis is that large, so clamping leaves the error to the operator.
  const most = Number.MAX_SAFE_INTEGER;
  list.forEach((entry, i) => (elements[i] = BigInt(Math.min(Math.max(entry, -most), most))));
  return vector;
}

function isComputed(entry: unknown): boolean {
  return entry instanceof Tensor || (typeof entry === 'string' && isTracing());
}

function entryVector(role: string, entry: unknown): Tensor {
  if (typeof entry === 'string') return sizeNamed(entry);
  if (!(entry instanceof Tensor)) return integerVector(role, [entry]);
  return apply('Reshape', [entry, integerVector(role, [-1])], [false]);
}

/** An `IntegersLike`, such as axes or a shape, as the input of an operator. */
export function asIntegers(role: string, value: unknown): Tensor {
  if (value instanceof Tensor) return value;
  if (typeof value !== 'object') return integerVector(role, value);
  if (value !== null && 'dims' in value) return asTensor(value);
  const entries = listOf(role, value, (entry) => entry);
  if (!entries.some(isComputed)) return integerVector(role, entries);
  return apply(
    'Concat',
    entries.map((entry) => entryVector(role, entry)),
    [0, false, false],
  );
}

/** What is to be stored in `target`. Plain values take its dtype, and are truncated as NumPy does. */
export function asElementsOf(target: Tensor, value: unknown): Tensor {
  const isPlain = typeof value !== 'object' || Array.isArray(value);
  return isPlain ? fromData(value, { dtype: target.dtype, truncates: true }) : asTensor(value);
}
