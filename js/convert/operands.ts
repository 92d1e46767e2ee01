// What functions use to take a `TensorLike`. Inside a call, the tensors made here are temporaries.

import { integers, listOf } from '../base/arguments.js';
import { dtypeOfArray, type DType, type Scalar } from '../base/dtypes.js';
import type { TypedArray } from '../base/typed-array.js';
import { heap } from '../runtime/heap.js';
import * as ops from '../runtime/operators.generated.js';
import { apply } from '../tensor/apply.js';
import { isTracing, sizeNamed } from '../tensor/open-trace.js';
import { Tensor } from '../tensor/tensor.js';
import type { Drawable } from './drawables.js';
import { allocate, fromData } from './into-heap.js';
import { followed } from './lent-views.js';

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
export type TensorLike =
  Tensor | Scalar | TypedArray | NestedArray | ForeignTensor | ImageLike | Drawable;

/**
 * One integer, an integer tensor, or a list of those. Inside `graph` the tensors may be symbolic, and a
 * list may hold the names of dimensions, as `x.shape` gives them.
 */
export type IntegersLike =
  number | bigint | readonly (number | bigint | string | Tensor)[] | TypedArray | Tensor;

/** One axis or several, in place of a function's options. */
export type Axes = number | readonly number[] | null;

/** Plain numbers take the dtype `numbers`: float32 by default. */
export function asTensor(value: unknown, numbers?: DType): Tensor {
  return value instanceof Tensor ? value : fromData(value, { numbers });
}

/** As `asTensor`, but a number or bigint stays a weak scalar. */
export function asOperand(value: unknown, numbers?: DType): Tensor | number | bigint {
  return typeof value === 'number' || typeof value === 'bigint' ? value : asTensor(value, numbers);
}

/** The dtype of a tensor or a typed array. */
export function ownDType(value: unknown): DType | undefined {
  return value instanceof Tensor ? value.dtype : dtypeOfArray(value);
}

/** The dtype for plain arrays among these operands: beside float64, rounding to float32 would show. */
export function numbersAmong(operands: readonly unknown[]): DType | undefined {
  const isPrecise =
    operands.some(Array.isArray) && operands.some((each) => ownDType(each) === 'float64');
  return isPrecise ? 'float64' : undefined;
}

/** Tensors that are to be combined. */
export function asTensors(operands: readonly unknown[]): Tensor[] {
  const numbers = numbersAmong(operands);
  return operands.map((operand) => asTensor(operand, numbers));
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

/** The elements as a vector. */
export function flattened(value: unknown): Tensor {
  return apply(ops.Reshape({}), [asTensor(value), integerVector('shape', -1)]);
}

function isComputed(entry: unknown): boolean {
  return entry instanceof Tensor || (typeof entry === 'string' && isTracing());
}

function entryVector(role: string, entry: unknown): Tensor {
  if (typeof entry === 'string') return sizeNamed(entry);
  if (!(entry instanceof Tensor)) return integerVector(role, [entry]);
  return flattened(entry);
}

/** An `IntegersLike`, such as axes or a shape, as the input of an operator. */
export function asIntegers(role: string, value: unknown): Tensor {
  if (value instanceof Tensor) return value;
  if (typeof value !== 'object') return integerVector(role, value);
  if (value !== null && 'dims' in value) return asTensor(value);
  const entries = listOf(role, followed(value), (entry) => entry);
  if (!entries.some(isComputed)) return integerVector(role, entries);
  return apply(
    ops.Concat({}),
    entries.map((entry) => entryVector(role, entry)),
  );
}

/** What is to be stored in `target`. Plain values take its dtype, and are truncated as NumPy does. */
export function asElementsOf(target: Tensor, value: unknown): Tensor {
  const { dtype } = target;
  const isPlain = typeof value !== 'object' || Array.isArray(value);
  const isBits = dtype === 'float16' && dtypeOfArray(value) === 'uint16';
  return isPlain || isBits ? fromData(value, { dtype, truncates: true }) : asTensor(value);
}
