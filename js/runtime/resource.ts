import { show, TensorError } from '../base/errors.js';
import { core } from './core.js';
import { readNumber } from './message.js';

/**
 * What was made lately, oldest first. An open scope owns a suffix of it. Outside any scope, entries
 * wait here to be registered for garbage collection, because most are disposed at once and a
 * registration would cost a third of a small call.
 * @internal
 */
export const recent: Resource[] = [];

const forgotten = new FinalizationRegistry<number>((handle) => {
  core().release(handle);
});

/**
 * What a constructor must be given; it then takes the next handle of the reply. Users cannot pass it.
 * @internal
 */
export const FROM_REPLY = Symbol();

/** Node 20 and Safari may lack the symbol; compilers of `using` then look for this one. */
const DISPOSE: typeof Symbol.dispose =
  (Symbol as Partial<SymbolConstructor>).dispose ?? (Symbol.for('Symbol.dispose') as never);

/** Something that holds wasm memory: a tensor or a graph. */
export abstract class Resource {
  // Private, so that a clone cannot outlive its handle, a frozen object can still be disposed, and
  // reading it runs no proxy's trap in the middle of a request.
  #handle: number;
  #isRegistered = false;

  /** @internal */
  constructor(key: typeof FROM_REPLY) {
    if (key !== FROM_REPLY) {
      throw new TensorError('value', 'use tensor(), graph() or loadOnnx() in place of new');
    }
    this.#handle = readNumber();
    recent.push(this);
  }

  /** @internal Its place in the table of bindings/handles.h; 0 once disposed. */
  static handleOf(value: unknown): number {
    if (typeof value === 'object' && value !== null && #handle in value) return value.#handle;
    if (!(value instanceof Resource)) {
      throw new TensorError('value', `expected a tensor or a graph, not ${show(value)}`);
    }
    const remedy = "use the original, a tensor's copy(), or between threads its toObject()";
    throw new TensorError(
      'value',
      `a clone or a proxy of a tensor or a graph is of no use; ${remedy}`,
    );
  }

  /** @internal Whether it is alive, and not yet left to the garbage collector. */
  static isScoped(resource: Resource): boolean {
    return resource.#handle !== 0 && !resource.#isRegistered;
  }

  /** @internal Leaves it to the garbage collector. No scope disposes it after that. */
  static register(resource: Resource): void {
    if (!Resource.isScoped(resource)) return;
    forgotten.register(resource, resource.#handle, resource);
    resource.#isRegistered = true;
  }

  /** Releases it now. A second call is harmless; any other use then throws. */
  dispose(): void {
    const handle = Resource.handleOf(this);
    if (!handle) return;
    if (this.#isRegistered) forgotten.unregister(this);
    this.#handle = 0;
    core().release(handle);
  }

  /** The same as `dispose`, for `using`. */
  declare [Symbol.dispose]: () => void;

  static {
    this.prototype[DISPOSE] = function () {
      this.dispose();
    };
  }
}
