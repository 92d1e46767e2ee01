import type { DTYPES } from './constants.generated.js';
import { arrayTag, type TypedArray } from './typed-array.js';

/**
 * The type of a tensor's elements: 'bool', 'int8', 'int16', 'int32', 'int64', 'uint8', 'uint16',
 * 'uint32', 'uint64', 'float16', 'float32' or 'float64'.
 */
export type DType = (typeof DTYPES)[number];

/** One element: a bigint for 64-bit integers, a boolean for bool, else a number. */
export type Scalar = number | bigint | boolean;

export interface ArrayClass {
  new (length: number): TypedArray;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): TypedArray;
  readonly BYTES_PER_ELEMENT: number;
}

export const ARRAY_CLASSES: Record<DType, ArrayClass> = {
  bool: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  float16: (globalThis as { Float16Array?: ArrayClass }).Float16Array ?? Uint16Array,
  float32: Float32Array,
  float64: Float64Array,
};

const DTYPES_BY_TAG = new Map<unknown, DType>([
  ['Int8Array', 'int8'],
  ['Int16Array', 'int16'],
  ['Int32Array', 'int32'],
  ['BigInt64Array', 'int64'],
  ['Uint8Array', 'uint8'],
  ['Uint8ClampedArray', 'uint8'],
  ['Uint16Array', 'uint16'],
  ['Uint32Array', 'uint32'],
  ['BigUint64Array', 'uint64'],
  ['Float16Array', 'float16'],
  ['Float32Array', 'float32'],
  ['Float64Array', 'float64'],
]);

/** The dtype of a typed array from any realm; `undefined` for anything else. */
export function dtypeOfArray(value: unknown): DType | undefined {
  return DTYPES_BY_TAG.get(arrayTag(value));
}

/** Whether a typed array of `arrayDType` holds the elements of `dtype` bit for bit. */
export function storesBitsOf(arrayDType: DType, dtype: DType): boolean {
  return (
    arrayDType === dtype ||
    (dtype === 'float16' && arrayDType === 'uint16') ||
    (dtype === 'bool' && arrayDType === 'uint8')
  );
}

/** The bytes of one element. */
export function itemSize(dtype: DType): number {
  return ARRAY_CLASSES[dtype].BYTES_PER_ELEMENT;
}

/** The count of elements in a shape. */
export function sizeOf(shape: readonly number[]): number {
  return shape.reduce((count, size) => count * size, 1);
}
