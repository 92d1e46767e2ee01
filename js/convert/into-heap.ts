// Copies JavaScript data into new tensors.

import { dtypeName, integer, integers, refuse } from '../base/arguments.js';
import { DTYPES } from '../base/constants.generated.js';
import { dtypeOfArray, itemSize, sizeOf, storesBitsOf, type DType } from '../base/dtypes.js';
import { show, showList, tagOf, TensorError, type ErrorCode } from '../base/errors.js';
import { arrayLength, bytesOf, bytesOfBuffer, type TypedArray } from '../base/typed-array.js';
import { core } from '../runtime/core.js';
import { copyToHeap, heap, heapBytes } from '../runtime/heap.js';
import { readNumber, request } from '../runtime/message.js';
import * as ops from '../runtime/operators.generated.js';
import { apply } from '../tensor/apply.js';
import { readTensor, type Tensor } from '../tensor/tensor.js';
import { drawnPixels } from './drawables.js';
import { Elements } from './elements.js';
import { followed } from './lent-views.js';
import { forEachRow, isList, nestedDTypes, nestedShape } from './nested.js';

const SCALARS = ['number', 'bigint', 'boolean'];

/** What the caller asks for, where the data does not decide. */
export interface Wanted {
  shape?: readonly number[] | undefined;
  dtype?: DType | undefined;
  /** The dtype of plain numbers. Default: float32. */
  numbers?: DType | undefined;
  /** The code of the error for a value that the dtype cannot hold. Default: 'value'. */
  code?: ErrorCode;
  /** Whether a plain number loses its fraction in an integer dtype, in place of that error. */
  truncates?: boolean;
}

/** A contiguous copy, in another dtype if one is given. */
export function cast(tensor: Tensor, dtype?: DType): Tensor {
  return apply(ops.Cast({ to: dtype }), [tensor]);
}

/** A new tensor, and the address of its uninitialised elements. */
export function allocate(dtype: DType, shape: readonly number[]): [Tensor, number] {
  request(core().allocate, DTYPES.indexOf(dtype), shape);
  const address = readNumber();
  return [readTensor(), address];
}

/** Copies the bits of `array`, which may be a view of the heap itself. */
export function upload(array: TypedArray, dtype: DType, shape: readonly number[]): Tensor {
  const bytes = bytesOf(array);
  const { buffer, byteOffset, byteLength } = bytes;
  const count = byteLength / itemSize(dtype);
  if (count !== sizeOf(shape)) {
    throw new TensorError(
      'shape',
      `${String(count)} elements do not fill shape ${showList(shape)}`,
    );
  }
  const before = heap();
  const [tensor, address] = allocate(dtype, shape);
  if (buffer === before) heapBytes().copyWithin(address, byteOffset, byteOffset + byteLength);
  else copyToHeap(heapBytes(), bytes, address);
  return tensor;
}

function uploadElements(elements: Elements, dtype: DType, shape: readonly number[]): Tensor {
  const tensor = upload(elements.array, elements.dtype, shape);
  return elements.dtype === dtype ? tensor : cast(tensor, dtype);
}

function fromTypedArray(array: TypedArray, own: DType, wanted: Wanted): Tensor {
  const length = arrayLength(array);
  const { dtype = own, shape = [length] } = wanted;
  if (dtype !== 'bool' && storesBitsOf(own, dtype)) return upload(array, dtype, shape);
  if (!dtype.includes('int')) return cast(upload(array, own, shape), dtype);
  const elements = new Elements(dtype, length, wanted.code);
  elements.append(array, length);
  return uploadElements(elements, dtype, shape);
}

/** The dtype of a result that combines them, by the rules in C++. */
export function promoted(dtypes: readonly DType[]): DType {
  return dtypes.reduce((a, b) => DTYPES[core().promote(DTYPES.indexOf(a), DTYPES.indexOf(b))]);
}

function fromNested(data: unknown, wanted: Wanted): Tensor {
  const shape = nestedShape(data);
  const dtype = wanted.dtype ?? promoted(nestedDTypes(data, shape, wanted.numbers ?? 'float32'));
  const count = sizeOf(shape);
  const elements = new Elements(dtype, count, wanted.code, wanted.truncates);
  forEachRow(data, shape, (row, length) => {
    elements.append(row, length);
  });
  return uploadElements(elements, dtype, wanted.shape ?? shape);
}

function refuseData(data: unknown): never {
  if (tagOf(data) === 'Object' && Object.keys(data as object).length === 0) {
    const cause = 'as a tensor is after structuredClone or postMessage';
    throw new TensorError('value', `the data is an empty object, ${cause}; send its toObject()`);
  }
  const kinds =
    'a tensor, a typed array, nested arrays, a scalar, an image or { type, data, dims }';
  return refuse('the data', kinds, data);
}

function fromObject(source: Record<string, unknown>, wanted: Wanted): Tensor {
  const { data, type, dims, width, height, channels = 4 } = source;
  if (!isList(data) || (dims === undefined && width === undefined)) refuseData(source);
  if (dims === undefined) {
    const image = [
      integer('height', height),
      integer('width', width),
      integer('channels', channels),
    ];
    return fromData(data, { ...wanted, shape: wanted.shape ?? image });
  }
  const own = dtypeName(type);
  const { dtype = own, shape = integers('dims', dims) } = wanted;
  // float16 bits would otherwise be read as integers, and uint16 integers as bits.
  if (dtype !== own && (own === 'float16' || dtype === 'float16')) {
    return cast(fromData(data, { dtype: own, shape }), dtype);
  }
  return fromData(data, { ...wanted, dtype, shape });
}

function fromRawBytes(source: object, { dtype, shape }: Wanted): Tensor {
  if (!dtype) {
    throw new TensorError(
      'value',
      `${show(source)} has no dtype; give tensor() one, or a typed array`,
    );
  }
  const bytes = bytesOfBuffer(source as ArrayBuffer);
  const length = bytes.length / itemSize(dtype);
  if (!Number.isInteger(length)) {
    throw new TensorError(
      'shape',
      `${bytes.length} bytes are not a whole number of ${dtype} elements`,
    );
  }
  return upload(bytes, dtype, shape ?? [length]);
}

/** A new tensor from anything that `tensor` takes, other than a tensor. */
export function fromData(data: unknown, wanted: Wanted): Tensor {
  const own = dtypeOfArray(data);
  if (own) return fromTypedArray(followed(data as TypedArray), own, wanted);
  if (Array.isArray(data) || SCALARS.includes(typeof data)) return fromNested(data, wanted);
  if (typeof data !== 'object' || data === null) refuseData(data);
  if (/^(DataView|(Shared)?ArrayBuffer)$/.test(tagOf(data))) return fromRawBytes(data, wanted);
  return fromObject((drawnPixels(data) ?? data) as Record<string, unknown>, wanted);
}
