/* eslint-disable prefer-rest-params -- see surplus.ts */
import { refuse } from '../../base/arguments.js';
import { newArray } from '../../convert/elements.js';
import { elementAt, heapView, locate } from '../../convert/from-heap.js';
import { cast } from '../../convert/into-heap.js';
import { followed, lend } from '../../convert/lent-views.js';
import { asTensor, type TensorLike } from '../../convert/operands.js';
import { arrayLength, bytesOf } from '../../base/typed-array.js';
import {
  dtypeOfArray,
  storesBitsOf,
  type DType,
  type Scalar,
  type TypedArray,
} from '../../base/dtypes.js';
import { showList, TensorError } from '../../base/errors.js';
import { MAX_NESTED_ENTRIES } from '../../base/limits.js';
import { call } from '../../runtime/lifetime.js';
import { refuseSurplus } from '../../runtime/surplus.js';
import { Tensor } from '../../tensor/tensor.js';

/** What {@link toArray} gives: one element for a scalar, else arrays as deep as the rank. */
export type NestedScalars = Scalar | NestedScalars[];

/** What {@link toObject} gives. */
export interface TensorObject {
  type: DType;
  data: TypedArray;
  dims: number[];
  location: 'cpu';
}

function checkTarget(out: TypedArray, { dtype, size }: Tensor): void {
  const own = dtypeOfArray(out) ?? refuse('out', 'a typed array', out);
  const length = arrayLength(out);
  if (!storesBitsOf(own, dtype)) {
    throw new TensorError('dtype', `out holds ${own}, but the tensor is ${dtype}`);
  }
  if (length !== size) {
    const sizes = `${String(length)} elements, but the tensor has ${String(size)}`;
    throw new TensorError('shape', `out has ${sizes}`);
  }
}

/**
 * Copies the elements in row-major order, into `out` if it is given. bool comes as a `Uint8Array`;
 * float16 as a `Float16Array` where the engine has one, else as bits in a `Uint16Array`.
 */
export function toTypedArray(x: TensorLike, out?: TypedArray): TypedArray {
  return call('toTypedArray', () => {
    refuseSurplus(arguments, 2);
    const tensor = asTensor(x);
    const elements = heapView(tensor);
    const target = out === undefined ? newArray(tensor.dtype, elements.length) : followed(out);
    checkTarget(target, tensor);
    bytesOf(target).set(bytesOf(elements));
    return out ?? target;
  });
}

/** The engine's memory for nested arrays, in entries of about 8 bytes. */
function nestedCost(shape: readonly number[], dtype: DType): number {
  const [array, element] = [8, dtype.endsWith('int64') ? 4 : 1];
  return shape.reduceRight((inner, size) => array + size * inner, element);
}

/** Copies the elements into nested arrays. 64-bit integers come as bigints, and bool as booleans. */
export function toArray(x: TensorLike): NestedScalars {
  // The arrays are built outside `call`, which would search them for tensors.
  const [elements, shape, isBool] = call('toArray', () => {
    refuseSurplus(arguments, 1);
    const tensor = asTensor(x);
    locate(tensor);
    const { dtype, shape } = tensor;
    if (nestedCost(shape, dtype) > MAX_NESTED_ENTRIES) {
      const limit = `over ${String(MAX_NESTED_ENTRIES)} entries; use toTypedArray`;
      throw new TensorError('memory', `shape ${showList(shape)} has ${limit}`);
    }
    const numbers = toTypedArray(dtype === 'float16' ? cast(tensor, 'float32') : tensor);
    return [numbers, shape, dtype === 'bool'] as const;
  });
  let position = 0;
  const nest = (axis: number): NestedScalars => {
    if (axis === shape.length) return isBool ? elements[position++] !== 0 : elements[position++];
    // `push` would give a short array room for 17. V8 makes a dictionary of a very long `Array(n)`.
    const level = Array<NestedScalars>(Math.min(shape[axis], 2 ** 24));
    for (let i = 0; i < shape[axis]; i++) level[i] = nest(axis + 1);
    return level;
  };
  return nest(0);
}

/** The only element. */
export function item(x: TensorLike): Scalar {
  return call('item', () => {
    refuseSurplus(arguments, 1);
    const tensor = asTensor(x);
    locate(tensor);
    if (tensor.size !== 1) {
      throw new TensorError('shape', `shape ${showList(tensor.shape)} does not have one element`);
    }
    return elementAt(tensor, 0);
  });
}

/** A copy that onnxruntime-web takes as a feed, and transformers.js as `new Tensor(type, data, dims)`. */
export function toObject(x: TensorLike): TensorObject {
  return call('toObject', () => {
    refuseSurplus(arguments, 1);
    const tensor = asTensor(x);
    return { type: tensor.dtype, data: toTypedArray(tensor), dims: tensor.shape, location: 'cpu' };
  });
}

/**
 * The elements of a contiguous tensor with no copy, to read or fill. The array is valid until the next
 * call into the library, which may move the heap.
 */
export function view(x: Tensor): TypedArray {
  return call('view', () => {
    refuseSurplus(arguments, 1);
    if (!(x instanceof Tensor)) refuse('x', 'a tensor', x);
    if (!locate(x)) throw new TensorError('value', 'the tensor is not contiguous; copy() it first');
    return lend(heapView(x), x);
  });
}
