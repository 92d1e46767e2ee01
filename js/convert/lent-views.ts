// A `view()` may be an argument of a later call, by when the heap may have grown, even during that
// call. So the place of each is remembered, and it is followed into the present heap.

import type { ArrayClass } from '../base/dtypes.js';
import type { TypedArray } from '../base/typed-array.js';
import { heap } from '../runtime/heap.js';
import { handleOf, type Tensor } from '../tensor/tensor.js';

/** Holding the tensor also keeps it from being collected while its view is in use. */
const places = new WeakMap<object, { owner: Tensor; address: number; length: number }>();

function lentSubarray(this: TypedArray, start?: number, end?: number): TypedArray {
  const part = Uint8Array.prototype.subarray.call(this, start, end);
  const place = places.get(this);
  return place ? lend(part, place.owner) : part;
}

export function lend(view: TypedArray, owner: Tensor): TypedArray {
  places.set(view, { owner, address: view.byteOffset, length: view.length });
  return Object.defineProperty(view, 'subarray', { value: lentSubarray });
}

/** The value itself; or, for a view, the same elements now. Throws if its tensor was disposed. */
export function followed<T>(value: T): T {
  const place = places.get(value as object);
  if (!place) return value;
  const { owner, address, length } = place;
  handleOf(owner);
  const { buffer, constructor } = value as TypedArray;
  if (buffer === heap()) return value;
  return lend(new (constructor as ArrayClass)(heap(), address, length), owner) as T;
}
