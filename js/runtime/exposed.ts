// What a plain function becomes when it is exported. None may drop an argument in silence, such as
// an option or the 2 of `reshape(-1, 2)`. A function takes as many as its `length`, so its
// parameters have no defaults.

import { show, tagOf, TensorError } from '../base/errors.js';
import { call } from './call.js';

export type AnyFunction = (...given: never[]) => unknown;
type Callable = (...given: unknown[]) => unknown;

/** Whether `map` or `reduce` added an index and their array, as in `tensors.map(sum)`. */
function isCallback(given: readonly unknown[]): boolean {
  const [entry, index, list] = given.slice(-3);
  return typeof index === 'number' && Array.isArray(list) && Object.is(list[index], entry);
}

/** The arguments that are meant, of more than `count`. Only `undefined` and `{}` may follow them. */
function withoutSurplus(given: unknown[], count: number): unknown[] {
  const meant = isCallback(given) ? given.slice(0, -2) : given;
  const followsOptions = tagOf(meant[count - 1]) === 'Object';
  for (const value of meant.slice(count)) {
    if (value === undefined) continue;
    const keys = tagOf(value) === 'Object' ? Object.keys(value as object) : undefined;
    if (keys?.length === 0) continue;
    const advice = keys && followsOptions ? '; all options go in one object' : '';
    const first = keys ? `the option ${show(keys[0])}` : show(value);
    throw new TensorError('value', `too many arguments, starting with ${first}${advice}`);
  }
  return meant.slice(0, count);
}

function admitted(name: string, given: unknown[], count: number): unknown[] {
  return given.length > count ? call(name, withoutSurplus, [given, count]) : given;
}

function named<F>(name: string, wrapper: Callable): F {
  return Object.defineProperty(wrapper, 'name', { value: name }) as F;
}

/** A public function: its arguments are counted, and it runs as a `call`. */
export function exposed<F extends AnyFunction>(name: string, fn: F, count = fn.length): F {
  return named(name, (...given) => call(name, fn as never, admitted(name, given, count)));
}

/** One that runs a user's function, and so makes its own calls. */
export function counted<F extends AnyFunction>(name: string, fn: F): F {
  return named(name, (...given) => fn(...(admitted(name, given, fn.length) as never[])));
}

/** The same for one that gives a promise: it rejects, and never throws. */
export function countedAsync<F extends AnyFunction>(name: string, fn: F): F {
  const checked = counted(name, fn) as AnyFunction as Callable;
  return named(name, async (...given) => checked(...given));
}

/** Makes each method of a class a public function, but for `dispose`, which scopes themselves use. */
export function exposeMethods({ prototype }: { prototype: object }): void {
  for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (typeof value !== 'function' || name === 'constructor' || name === 'dispose') continue;
    const method = value as Callable;
    const wrapper = function (this: unknown, ...given: unknown[]): unknown {
      return call(name, () => method.apply(this, admitted(name, given, method.length)));
    };
    Object.defineProperty(prototype, name, { value: named(name, wrapper) });
  }
}
