// The members of a tensor that are added from here, since the functions behind them import the class.

import { showList, TensorError } from './base/errors.js';
import { heapView } from './convert/from-heap.js';
import { cast } from './convert/into-heap.js';
import { format } from './convert/print.js';
import type { ScalarOf } from './convert/result-types.js';
import { item, toArray } from './functions/core/read.js';
import { transpose } from './functions/layout/reshape.js';
import { call } from './runtime/call.js';
import { exposed, type AnyFunction } from './runtime/exposed.js';
import { Tensor, typeOf } from './tensor/tensor.js';

declare module './tensor/tensor.js' {
  interface Tensor<D> {
    /** A view with the axes reversed, as `transpose()` gives. */
    readonly T: Tensor<D>;
    /** The elements of a vector. Any other rank is an error. */
    [Symbol.iterator](): Iterator<ScalarOf<Tensor<D>>>;
  }
}

function define(name: PropertyKey, method: (this: Tensor, ...rest: never[]) => unknown): void {
  Object.defineProperty(Tensor.prototype, name, {
    value: method,
    writable: true,
    configurable: true,
  });
}

function defineGetter(name: string, read: (x: Tensor) => unknown): void {
  Object.defineProperty(Tensor.prototype, name, {
    get(this: Tensor) {
      return call(name, read, [this]);
    },
    configurable: true,
  });
}

/** A public function that is a method too. */
export function alsoMethod<F extends AnyFunction>(name: string, fn: F, count?: number): F {
  const checked = exposed(name, fn, count);
  define(name, function (...rest) {
    return checked(this as never, ...rest);
  });
  return checked;
}

/** A 64-bit integer that a number would round stays a bigint. */
function asNumber(x: Tensor): number | bigint {
  if (x.size !== 1) {
    const advice = 'compute with its methods, and print it with String() or a template';
    throw new TensorError(
      'shape',
      `shape ${showList(x.shape)} does not have one element; ${advice}`,
    );
  }
  const element = item(x);
  const number = Number(element);
  return typeof element === 'bigint' && !Number.isSafeInteger(number) ? element : number;
}

function elementsOf(x: Tensor): Iterator<unknown> {
  if (x.ndim === 1) return (toArray(x) as unknown[]).values();
  const advice = 'use toTypedArray() or toArray() for its elements, or unstack() for its rows';
  throw new TensorError('shape', `shape ${showList(x.shape)} is not a vector; ${advice}`);
}

/** JSON has no bigints. */
function asJson(x: Tensor): unknown {
  if (!typeOf(x).dtype.endsWith('int64')) return toArray(x);
  const numbers = cast(x, 'float64');
  if ((heapView(numbers) as Float64Array).every(Number.isSafeInteger)) return toArray(numbers);
  throw new TensorError('value', 'a JSON number would round an element; use toArray()');
}

/** `T`, and the conversions without which the engine would give text or nothing, and no error. */
export function installMembers(): void {
  for (const name of ['toString', Symbol.for('nodejs.util.inspect.custom')]) {
    define(name, function () {
      return format(this);
    });
  }
  define(Symbol.toPrimitive, function (hint: string) {
    return hint === 'string' ? format(this) : call('a tensor as a number', asNumber, [this]);
  });
  define(Symbol.iterator, function () {
    return call('iterating a tensor', elementsOf, [this]);
  });
  define('toJSON', function () {
    return call('toJSON', asJson, [this]);
  });
  defineGetter('T', transpose);
  // `array.set(x)` and a counted loop would take a tensor for an empty list.
  defineGetter('length', () => {
    throw new TensorError('value', 'a tensor is not an array; use size, shape or toTypedArray()');
  });
}
