import { show, TensorError } from '../errors.js';
import { core } from './core.js';

/**
 * What was made lately, oldest first. An open scope owns a suffix of it. Outside any scope, entries
 * wait here to be registered for garbage collection, because most are disposed at once and a
 * registration would cost a third of a small call.
 */
const recent: Resource[] = [];
const MOST_UNREGISTERED = 256;

const forgotten = new FinalizationRegistry<number>((handle) => {
  core().release(handle);
});

let openScopes = 0;
let insideCall = false;
let registrationIsQueued = false;

/** Node 20 and Safari may lack the symbol; compilers of `using` then look for this one. */
const DISPOSE: typeof Symbol.dispose =
  (Symbol as Partial<SymbolConstructor>).dispose ?? (Symbol.for('Symbol.dispose') as never);

/** Something that holds wasm memory: a tensor or a graph. */
export abstract class Resource {
  /** @internal Its place in the table of bindings/handles.h; 0 once disposed. */
  handle: number;
  /** @internal */
  isRegistered = false;

  /** @internal */
  constructor(handle: number) {
    this.handle = handle;
    recent.push(this);
  }

  /** Releases it now. A second call is harmless; any other use then throws. */
  dispose(): void {
    if (!this.handle) return;
    if (this.isRegistered) forgotten.unregister(this);
    const { handle } = this;
    this.handle = 0;
    core().release(handle);
  }

  /** The same as `dispose`, for `using`. */
  declare [Symbol.dispose]: () => void;

  static {
    this.prototype[DISPOSE] = function (this: Resource): void {
      this.dispose();
    };
  }
}

function registerRecent(): void {
  for (let resource = recent.pop(); resource; resource = recent.pop()) {
    if (!resource.handle) continue;
    forgotten.register(resource, resource.handle, resource);
    resource.isRegistered = true;
  }
}

function closeScope(): void {
  if (--openScopes > 0) return;
  if (recent.length >= MOST_UNREGISTERED) {
    registerRecent();
  } else if (!registrationIsQueued) {
    registrationIsQueued = true;
    void Promise.resolve().then(() => {
      registrationIsQueued = false;
      registerRecent();
    });
  }
}

function isPlainObject(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Everything that can be reached through arrays and plain objects, however deep or cyclic. */
function reachableFrom(root: unknown): Set<unknown> {
  const reached = new Set([root]);
  for (const value of reached) {
    if (typeof value !== 'object' || value === null) continue;
    if (!Array.isArray(value) && !isPlainObject(value)) continue;
    for (const entry of Object.values(value) as unknown[]) {
      if (typeof entry === 'object') reached.add(entry);
    }
  }
  return reached;
}

/** Disposes what was made since `mark`, but for what `result` holds. */
function sweep(mark: number, result: unknown): void {
  if (recent.length === mark || (recent.length === mark + 1 && recent[mark] === result)) return;
  const kept = reachableFrom(result);
  for (const resource of recent.splice(mark)) {
    if (kept.has(resource)) recent.push(resource);
    else resource.dispose();
  }
}

function owning<T>(body: () => T): T {
  const mark = recent.length;
  openScopes++;
  try {
    const result = body();
    sweep(mark, result);
    return result;
  } catch (error) {
    sweep(mark, undefined);
    throw error;
  } finally {
    closeScope();
  }
}

/** Puts the function's name in front, and wraps what a user's getter or the engine threw. */
export function attributed(name: string, error: unknown): TensorError {
  if (error instanceof TensorError) {
    const header = `${error.name}: ${error.message}`;
    error.message = `${name}: ${error.message}`;
    error.stack = error.stack?.replace(header, () => `${error.name}: ${error.message}`);
    return error;
  }
  const reason = error instanceof Error ? error.message : show(error);
  return new TensorError('value', `${name}: ${reason}`, { cause: error });
}

/**
 * The body of a public function. It frees the temporaries that `body` made, and names the function
 * in any error; when one public function calls another, the outer name is given.
 */
export function call<T>(name: string, body: () => T): T {
  if (insideCall) return body();
  insideCall = true;
  try {
    return owning(body);
  } catch (error) {
    throw attributed(name, error);
  } finally {
    insideCall = false;
  }
}

/**
 * Runs `fn`, then disposes every tensor and graph that it made and did not return, also if it throws.
 * Returned arrays and plain objects are searched. `fn` must be synchronous.
 */
export function scope<T>(fn: () => T): T {
  return scopeOf('scope', fn, (invoke) => invoke());
}

/**
 * Runs `body` in a scope, handing it a user's function that is checked to be synchronous. That
 * function's own errors pass unchanged.
 */
export function scopeOf<Arguments extends unknown[], Result, T>(
  name: string,
  fn: (...values: Arguments) => Result,
  body: (invoke: (...values: Arguments) => Result) => T,
): T {
  if (typeof fn !== 'function') {
    throw new TensorError('value', `${name}: expected a function, not ${show(fn)}`);
  }
  const refuseAsync = (): never => {
    const reason = 'what it makes after an await could not be tracked';
    throw new TensorError('value', `${name}: the function must be synchronous, since ${reason}`);
  };
  if (Object.prototype.toString.call(fn) === '[object AsyncFunction]') refuseAsync();
  return owning(() =>
    body((...values) => {
      const result = fn(...values);
      if (!(result instanceof Promise)) return result;
      // It will probably fail on a disposed tensor; that is this same mistake, reported here.
      result.catch(() => undefined);
      return refuseAsync();
    }),
  );
}
