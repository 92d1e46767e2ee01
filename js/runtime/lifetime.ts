// The public functions that decide how long tensors and graphs live.

import { show, tagOf, TensorError } from '../base/errors.js';
import { call } from './call.js';
import { owning, reachableFrom } from './ownership.js';
import { Resource } from './resource.js';

/**
 * Runs `fn`, then disposes every tensor and graph that it made and did not return or `keep`, also if
 * it throws. Returned arrays, objects, maps and sets are searched. `fn` must be synchronous.
 */
export function scope<T>(fn: () => T): T {
  return scopeOf('scope', fn, (invoke) => invoke());
}

/** The tensors and graphs in a value. A clone or a proxy of one is an error. */
function resourcesIn(value: unknown): Resource[] {
  const resources = [...reachableFrom(value)].filter((each) => each instanceof Resource);
  resources.forEach(Resource.handleOf);
  return resources;
}

/**
 * Takes a tensor or a graph out of every scope, and gives it back. It then lives until you dispose it.
 * Arrays, objects, maps and sets are searched.
 */
export function keep<T>(value: T): T {
  resourcesIn(value).forEach(Resource.register);
  return value;
}

/** Disposes every tensor and graph in `value`. Arrays, objects, maps and sets are searched. */
export function dispose(value: unknown): void {
  for (const resource of resourcesIn(value)) resource.dispose();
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
  const refuseLate = (): never => {
    const reason = 'what it makes after an await or a yield could not be tracked';
    throw new TensorError('value', `the function must be synchronous, since ${reason}`);
  };
  call(name, () => {
    if (typeof fn !== 'function') {
      throw new TensorError('value', `expected a function, not ${show(fn)}`);
    }
    if (/Async|Generator/.test(tagOf(fn))) refuseLate();
  });
  return owning(() =>
    body((...values) => {
      const result = fn(...values);
      call(name, () => {
        if (tagOf(result) !== 'Promise') return;
        // It will probably fail on a disposed tensor; that is this same mistake, reported here.
        (result as Promise<unknown>).catch(() => undefined);
        refuseLate();
      });
      return result;
    }),
  );
}
