import type { DType } from '../base/dtypes.js';
import { TensorError } from '../base/errors.js';
import type { TensorMethods } from '../methods.js';
import { core } from '../runtime/core.js';
import { request } from '../runtime/message.js';
import { FROM_REPLY, Resource } from '../runtime/resource.js';
import { readType, type TensorType } from './type.js';

// eslint-disable-next-line @typescript-eslint/no-empty-object-type, @typescript-eslint/no-unsafe-declaration-merging -- methods.ts installs them
export interface Tensor extends TensorMethods {}

/**
 * A strided view of elements on the wasm heap; inside `graph`, a symbolic value. Make one with
 * `tensor`. Each function whose first argument is a tensor is also a method.
 */
// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging -- as above
export class Tensor extends Resource {
  /** Fetched on first use, which keeps small calls cheap. */
  #type: TensorType | undefined;

  /** @internal */
  static typeOf(tensor: Tensor): TensorType {
    const handle = handleOf(tensor);
    if (!(#type in tensor)) throw new TensorError('value', 'expected a tensor, not a graph');
    if (!tensor.#type) {
      request(core().describe, handle);
      tensor.#type = readType();
    }
    return tensor.#type;
  }

  /** @internal Vue and lodash leave an object with a tag of its own as it is. */
  get [Symbol.toStringTag](): string {
    return 'Tensor';
  }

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
  const handle = Resource.handleOf(tensor);
  if (!handle) {
    throw new TensorError(
      'state',
      "the tensor was disposed: by dispose(), or at the end of its scope or its graph's function",
    );
  }
  return handle;
}

/** @internal The tensor's own record of its type, which callers must not change. */
export const { typeOf } = Tensor;

/** Takes the next handle of the reply. */
export function readTensor(): Tensor {
  return new Tensor(FROM_REPLY);
}
