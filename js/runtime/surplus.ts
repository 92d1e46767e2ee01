// No function may drop an argument in silence, such as an option or the 2 of `reshape(-1, 2)`.
// Each passes its `arguments`, since a rest parameter would show in its type.

import { show, tagOf, TensorError } from '../base/errors.js';
import { call } from './lifetime.js';

/** Whether `map` or `reduce` added an index and their array, as in `tensors.reduce(add)`. */
function isCallback(given: ArrayLike<unknown>, count: number): boolean {
  const [index, list] = [given[count], given[count + 1]];
  return typeof index === 'number' && Array.isArray(list) && list[index] === given[count - 1];
}

/** Refuses arguments past the first `count`, other than `undefined` and empty options. */
export function refuseSurplus(given: ArrayLike<unknown>, count: number): void {
  if (given.length <= count || isCallback(given, count)) return;
  for (const value of Array.from(given).slice(count)) {
    if (tagOf(value) === 'Object') {
      for (const key in value as object) {
        throw new TensorError('value', `unknown option ${show(key)}; it takes no options`);
      }
    } else if (value !== undefined) {
      throw new TensorError('value', `too many arguments, starting with ${show(value)}`);
    }
  }
}

function refuseDefined(name: string, surplus: readonly unknown[]): void {
  call(name, () => {
    const value = surplus.find((each) => each !== undefined);
    if (value === undefined) return;
    const advice = 'all options go in one object';
    throw new TensorError('value', `too many arguments, starting with ${show(value)}; ${advice}`);
  });
}

/** The same for a function whose last of `count` arguments is its options. Use it before `call`. */
export function refuseAfterOptions(name: string, given: ArrayLike<unknown>, count: number): void {
  if (given.length > count) refuseDefined(name, Array.from(given).slice(count));
}
