import { sizeOf, type DType } from '../base/dtypes.js';
import { TensorError } from '../base/errors.js';
import { core } from '../runtime/core.js';
import { request } from '../runtime/message.js';
import { FROM_REPLY, Resource } from '../runtime/resource.js';
import { readType, type TensorType } from './type.js';

declare const KNOWN_DTYPE: unique symbol;

/**
 * A strided view of elements on the wasm heap; inside `graph`, a symbolic value. Make one with
 * `tensor`. Each function whose first argument is a tensor is also a method. `D` is its dtype, as far
 * as the compiler knows it.
 */
export class Tensor<D extends DType = DType> extends Resource {
  /** Holds `D`. As a method's parameter it lets a tensor of unknown dtype be stated to have one. */
  [KNOWN_DTYPE]?(dtype: D): void;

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
    return sizeOf(shape);
  }
}

/** The handle of a tensor that has not been disposed. */
export function handleOf(tensor: Tensor): number {
  const handle = Resource.handleOf(tensor);
  if (!handle) {
    const cause = "by dispose(), or at the end of its scope or its graph's function";
    const remedy = 'to use it after a scope, return it or keep() it';
    throw new TensorError('state', `the tensor was disposed, ${cause}; ${remedy}`);
  }
  return handle;
}

/** @internal The tensor's own record of its type, which callers must not change. */
export const { typeOf } = Tensor;

/** Takes the next handle of the reply. */
export function readTensor(): Tensor {
  return new Tensor(FROM_REPLY);
}
