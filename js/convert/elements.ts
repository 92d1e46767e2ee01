// JavaScript values to the elements of a typed array, with nothing silently lost.

import { ARRAY_CLASSES, dtypeOfArray, itemSize, type DType } from '../base/dtypes.js';
import { show, TensorError, type ErrorCode } from '../base/errors.js';
import type { TypedArray } from '../base/typed-array.js';

type Encoder = (value: number | bigint) => number | bigint;

function integerEncoder(dtype: DType, code: ErrorCode): Encoder {
  const bits = 8 * itemSize(dtype);
  const start = dtype.startsWith('u') ? 0 : -(2 ** (bits - 1));
  const end = start + 2 ** bits;
  return (value) => {
    if (
      !(typeof value === 'bigint' || Number.isSafeInteger(value)) ||
      value < start ||
      value >= end
    ) {
      const isInexact = Number.isInteger(value) && value >= start && value < end;
      const advice = isInexact ? ' exactly; give a bigint' : '';
      throw new TensorError(code, `${dtype} cannot hold ${show(value)}${advice}`);
    }
    return bits === 64 ? BigInt(value) : Number(value);
  };
}

function encoderFor(dtype: DType, code: ErrorCode): Encoder {
  if (dtype === 'bool') return (value) => (Number(value) === 0 ? 0 : 1);
  return dtype.startsWith('float') ? Number : integerEncoder(dtype, code);
}

/** The value of a narrow float: a sign, an exponent and a fraction of those widths. */
export function floatOfBits(
  bits: number,
  exponentBits: number,
  fractionBits: number,
  hasInfinity = true,
): number {
  const [top, unit] = [2 ** exponentBits - 1, 2 ** fractionBits];
  const [exponent, fraction] = [(bits >> fractionBits) & top, bits % unit];
  const sign = bits >> (exponentBits + fractionBits) ? -1 : 1;
  if (hasInfinity && exponent === top) return fraction ? NaN : sign * Infinity;
  return sign * (fraction / unit + Math.sign(exponent)) * 2 ** (Math.max(exponent, 1) - (top >> 1));
}

const halfOfBits: Encoder = (bits) => floatOfBits(Number(bits), 5, 10);

/** Collects rows of values in a typed array. */
export class Elements {
  /** Of `array`. float16 is collected as float64, for C++ to round. */
  readonly dtype: DType;
  readonly array: TypedArray;
  private readonly encode: Encoder;
  private readonly isHalf: boolean;
  private filled = 0;

  /** `code` is that of the error for a value that `dtype` cannot hold. */
  constructor(dtype: DType, count: number, code: ErrorCode = 'value', truncates = false) {
    this.isHalf = dtype === 'float16';
    this.dtype = this.isHalf ? 'float64' : dtype;
    this.array = newArray(this.dtype, count);
    const encode = encoderFor(this.dtype, code);
    this.encode =
      truncates && dtype.includes('int')
        ? (value) => encode(typeof value === 'number' ? Math.trunc(value) : value)
        : encode;
  }

  append(row: ArrayLike<unknown>, length: number): void {
    const target = this.array as Record<number, number | bigint>;
    const encode = this.isHalf && dtypeOfArray(row) === 'uint16' ? halfOfBits : this.encode;
    for (let i = 0; i < length; i++) target[this.filled++] = encode(numeric(row[i]));
  }
}

export function numeric(value: unknown): number | bigint {
  if (typeof value === 'number' || typeof value === 'bigint') return value;
  if (typeof value === 'boolean') return Number(value);
  if (Array.isArray(value)) {
    throw new TensorError('shape', 'the array is ragged: an array stands among numbers');
  }
  throw new TensorError(
    'value',
    `elements must be numbers, bigints or booleans, not ${show(value)}`,
  );
}

/** A typed array outside the wasm heap. */
export function newArray(dtype: DType, count: number): TypedArray {
  try {
    return new ARRAY_CLASSES[dtype](count);
  } catch (cause) {
    const bytes = String(count * itemSize(dtype));
    throw new TensorError('memory', `the engine cannot allocate ${bytes} bytes`, { cause });
  }
}
