// A `view()` may be an argument of the next call, and that call may grow the heap before it reads
// the view: when it copies an earlier argument, for one. So views are followed into the new heap.

import type { ArrayClass, TypedArray } from '../base/dtypes.js';
import { heap } from '../runtime/core.js';
import { heapAtCallStart } from '../runtime/lifetime.js';

interface Place {
  /** The tensor, which must not be collected while its view is in use. */
  owner: object;
  Class: ArrayClass;
  buffer: ArrayBufferLike;
  address: number;
  length: number;
}

const places = new WeakMap<TypedArray, Place>();

export function lend(view: TypedArray, owner: object): TypedArray {
  const { constructor, buffer, byteOffset: address, length } = view;
  places.set(view, { owner, Class: constructor as ArrayClass, buffer, address, length });
  return view;
}

/** The array itself; or, for a view that was valid when this call began, the same elements now. */
export function followed(array: TypedArray): TypedArray {
  const place = places.get(array);
  if (place?.buffer !== heapAtCallStart()) return array;
  return new place.Class(heap(), place.address, place.length);
}
