// Reads typed arrays through the engine's own accessors, which no subclass or own property can
// replace: so they tell the truth, and run no user code between a check and a copy.

import { TensorError } from './errors.js';

/** The engine's `Float16Array`, where the user's TypeScript library declares one. */
export type HalfArray = typeof globalThis extends { Float16Array: { prototype: infer T } }
  ? T
  : never;

/** The typed arrays that hold elements. */
export type TypedArray =
  | Int8Array
  | Int16Array
  | Int32Array
  | BigInt64Array
  | Uint8Array
  | Uint8ClampedArray
  | Uint16Array
  | Uint32Array
  | BigUint64Array
  | HalfArray
  | Float32Array
  | Float64Array;

const INTRINSIC = Object.getPrototypeOf(Uint8Array.prototype) as Uint8Array;

function getter<Key extends keyof Uint8Array>(key: Key): (this: unknown) => Uint8Array[Key] {
  return Object.getOwnPropertyDescriptor(INTRINSIC, key)?.get as never;
}

const tag = getter(Symbol.toStringTag);
const buffer = getter('buffer');
const byteOffset = getter('byteOffset');
const byteLength = getter('byteLength');
const length = getter('length');

/** The class of a typed array from any realm; `undefined` for anything else. */
export function arrayTag(value: unknown): string | undefined {
  return tag.call(value);
}

/** Throws for a detached array, which would otherwise pass for an empty one. */
export function arrayLength(array: TypedArray): number {
  try {
    INTRINSIC.at.call(array, 0);
  } catch {
    const reason = 'if it was made on the buffer of a view(), take a new view';
    throw new TensorError('value', `the typed array is detached or out of bounds; ${reason}`);
  }
  return length.call(array);
}

export function bytesOf(array: TypedArray): Uint8Array {
  arrayLength(array);
  return new Uint8Array(buffer.call(array), byteOffset.call(array), byteLength.call(array));
}

export function bytesOfBuffer(source: ArrayBufferLike | DataView): Uint8Array {
  try {
    const view = ArrayBuffer.isView(source) ? source : new DataView(source);
    return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  } catch {
    throw new TensorError('value', 'the buffer is detached or out of bounds');
  }
}
