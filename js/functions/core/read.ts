import { refuse } from '../../base/arguments.js';
import { dtypeOfArray, storesBitsOf, type DType, type Scalar } from '../../base/dtypes.js';
import { showList, TensorError } from '../../base/errors.js';
import { MAX_NESTED_ENTRIES } from '../../base/limits.js';
import { arrayLength, bytesOf, type HalfArray, type TypedArray } from '../../base/typed-array.js';
import { newArray } from '../../convert/elements.js';
import { elementAt, heapView, locate } from '../../convert/from-heap.js';
import { cast } from '../../convert/into-heap.js';
import { followed, lend } from '../../convert/lent-views.js';
import { asTensor, type TensorLike } from '../../convert/operands.js';
import type { ArrayOf, DTypeOf, Nested, ScalarOf } from '../../convert/result-types.js';
import { owning } from '../../runtime/ownership.js';
import { core } from '../../runtime/core.js';
import { readNumber, request } from '../../runtime/message.js';
import { handleOf, Tensor } from '../../tensor/tensor.js';

/** What {@link toArray} gives for any dtype. */
export type NestedScalars = Scalar | NestedScalars[];

/** onnxruntime-web's types ask these of a feed, though it never reads them. */
type UnreadMembers = Record<
  | 'size'
  | 'texture'
  | 'gpuBuffer'
  | 'mlTensor'
  | 'getData'
  | 'dispose'
  | 'reshape'
  | 'toDataURL'
  | 'toImageData',
  never
>;

/** What {@link toObject} gives. */
export interface TensorObject<D extends DType = DType> extends UnreadMembers {
  type: D;
  data: Exclude<ArrayOf<Tensor<D>>, HalfArray>;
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
    throw new TensorError('shape', `out has ${length} elements, but the tensor has ${size}`);
  }
}

/**
 * Copies the elements in row-major order. bool comes as a `Uint8Array`; float16 as a `Float16Array`
 * where the engine has one, else as bits in a `Uint16Array`.
 */
export function toTypedArray<X extends TensorLike>(x: X, out?: undefined): ArrayOf<X>;
/** The same into `out`, which it gives back. For a `view()` it gives one that is valid now. */
export function toTypedArray<Out extends TypedArray>(x: TensorLike, out: Out | undefined): Out;
export function toTypedArray(x: TensorLike, out?: TypedArray): TypedArray {
  const tensor = asTensor(x);
  const elements = heapView(tensor);
  const target = out === undefined ? newArray(tensor.dtype, elements.length) : followed(out);
  checkTarget(target, tensor);
  bytesOf(target).set(bytesOf(elements));
  return target;
}

/** The engine's memory for nested arrays, in entries of about 8 bytes. */
function nestedCost(shape: readonly number[], dtype: DType): number {
  const [array, element] = [8, dtype.endsWith('int64') ? 4 : 1];
  return shape.reduceRight((inner, size) => array + size * inner, element);
}

/** Copies the elements into nested arrays. 64-bit integers come as bigints, and bool as booleans. */
export function toArray<X extends TensorLike>(x: X): Nested<ScalarOf<X>> {
  // With its temporaries gone, the call need not search the nested arrays for them.
  const [elements, shape, isBool] = owning(() => {
    const tensor = asTensor(x);
    locate(tensor);
    const { dtype, shape } = tensor;
    if (nestedCost(shape, dtype) > MAX_NESTED_ENTRIES) {
      const limit = `over ${MAX_NESTED_ENTRIES} entries; use toTypedArray`;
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
  return nest(0) as never;
}

/** The only element. */
export function item<X extends TensorLike>(x: X): ScalarOf<X> {
  const tensor = asTensor(x);
  locate(tensor);
  if (tensor.size !== 1) {
    throw new TensorError('shape', `shape ${showList(tensor.shape)} does not have one element`);
  }
  return elementAt(tensor, 0) as never;
}

/** A copy that onnxruntime-web takes as a feed, and transformers.js as `new Tensor(type, data, dims)`. */
export function toObject<X extends TensorLike>(x: X): TensorObject<DTypeOf<X>> {
  const tensor = asTensor(x);
  const data = toTypedArray(tensor);
  return { type: tensor.dtype, data, dims: tensor.shape, location: 'cpu' } as never;
}

/**
 * The elements of a contiguous tensor with no copy, to read or fill until the next call into the
 * library, which may move the heap. As an argument it serves for as long as the tensor lives.
 */
export function view<X extends Tensor>(x: X): ArrayOf<X, ArrayBufferLike> {
  if (!(x instanceof Tensor)) refuse('x', 'a tensor', x);
  if (!locate(x)) throw new TensorError('value', 'the tensor is not contiguous; copy() it first');
  return lend(heapView(x), x) as never;
}

/**
 * Whether two tensors use one storage, even if they share no element: as a view and its source do, or
 * a key-value cache and the output that grew from it in place.
 */
export function sharesMemory(a: Tensor, b: Tensor): boolean {
  const handles = [a, b].map((x) =>
    handleOf(x instanceof Tensor ? x : refuse('each argument', 'a tensor', x)),
  );
  request(core().sharesMemory, ...handles);
  return readNumber() === 1;
}
