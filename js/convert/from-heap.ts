// Reaches the elements of a tensor.

import { ARRAY_CLASSES, type Scalar } from '../base/dtypes.js';
import type { TypedArray } from '../base/typed-array.js';
import { core } from '../runtime/core.js';
import { heap } from '../runtime/heap.js';
import { readNumber, request } from '../runtime/message.js';
import { handleOf, type Tensor } from '../tensor/tensor.js';
import { cast } from './into-heap.js';

/** The address of the elements, or 0 unless they are row-major. Throws for a symbolic value. */
export function locate(tensor: Tensor): number {
  request(core().locate, handleOf(tensor));
  return readNumber();
}

/** The elements in row-major order, on the heap; a strided tensor goes through a temporary. */
export function heapView(tensor: Tensor): TypedArray {
  const address = locate(tensor) || locate(cast(tensor));
  const { dtype, size } = tensor;
  return new ARRAY_CLASSES[dtype](heap(), address, size);
}

/** The element at a row-major position, which must be in range. */
export function elementAt(tensor: Tensor, position: number): Scalar {
  const { dtype } = tensor;
  request(core().element, handleOf(tensor), position);
  const value = readNumber();
  if (dtype === 'bool') return value !== 0;
  if (dtype !== 'int64' && dtype !== 'uint64') return value;
  const bits = (BigInt(readNumber()) << 32n) | BigInt(readNumber());
  return dtype === 'int64' ? BigInt.asIntN(64, bits) : bits;
}
