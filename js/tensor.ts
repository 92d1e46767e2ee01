import type { DType } from './dtypes.js';
import { TensorError } from './errors.js';
import type { TensorMethods } from './methods.js';
import { core } from './runtime/core.js';
import { Resource } from './runtime/lifetime.js';
import { request } from './runtime/message.js';
import { readType, type TensorType } from './tensor-type.js';

// eslint-disable-next-line @typescript-eslint/no-empty-object-type, @typescript-eslint/no-unsafe-declaration-merging -- methods.ts installs them
export interface Tensor extends TensorMethods {}

/**
 * A strided view of elements on the wasm heap; inside `graph`, a symbolic value. Make one with
 * `tensor`. Each function whose first argument is a tensor is also a method.
 */
// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging -- as above
export class Tensor extends Resource {
  /** @internal Fetched on first use, which keeps small calls cheap. */
  knownType: TensorType | undefined = undefined;

  /** The type of the elements. */
  get dtype(): DType {
    return typeOf(this).dtype;
  }

  /**
   * The size of each axis. A symbolic value gives what is known: names, bounds and `null` may stand
   * for sizes, as in `Dimension`, and `null` for the whole list.
   */
  get shape(): number[] {
    return (typeOf(this).shape?.slice() ?? null) as number[];
  }

  /** The number of axes. */
  get ndim(): number {
    const { shape } = typeOf(this);
    if (!shape) throw new TensorError('value', 'ndim: this symbolic value has an unknown rank');
    return shape.length;
  }

  /** The number of elements. */
  get size(): number {
    const { shape } = typeOf(this);
    if (!shape?.every((size) => typeof size === 'number')) {
      throw new TensorError('value', 'size: this symbolic value has unknown sizes; use shapeOf');
    }
    return shape.reduce((count, size) => count * size, 1);
  }
}

/** The handle of a tensor that has not been disposed. */
export function handleOf(tensor: Tensor): number {
  if (!tensor.handle) {
    throw new TensorError(
      'state',
      "the tensor was disposed: by dispose(), or at the end of its scope or its graph's function",
    );
  }
  return tensor.handle;
}

/** The tensor's own record of its type, which callers must not change. */
export function typeOf(tensor: Tensor): TensorType {
  const handle = handleOf(tensor);
  if (!tensor.knownType) {
    request(core().describe, handle);
    tensor.knownType = readType();
  }
  return tensor.knownType;
}
