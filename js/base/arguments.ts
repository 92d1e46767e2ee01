// Checks of what users pass. Each reads its value once and gives back a plain copy.

import { DTYPES } from './constants.generated.js';
import { dtypeOfArray, type DType } from './dtypes.js';
import { show, tagOf, TensorError, type ErrorCode } from './errors.js';
import { MAX_LIST_LENGTH } from './limits.js';
import { arrayLength, type TypedArray } from './typed-array.js';

export function refuse(
  role: string,
  expected: string,
  value: unknown,
  code: ErrorCode = 'value',
): never {
  throw new TensorError(code, `${role} must be ${expected}, not ${show(value)}`);
}

/** An object of named values: not an array, a tensor, a `Map` or the like. */
export function record(role: string, value: unknown): Record<string, unknown> {
  return tagOf(value) === 'Object'
    ? (value as Record<string, unknown>)
    : refuse(role, 'an object', value);
}

/** The options to which `null` means something other than their default. */
const NULLABLE = ['axis', 'shape', 'norm'];

/**
 * The options that were given. An unknown one is an error that names the known ones. With `bare`, a
 * number, a list or `null` in place of the object is the value of that option, as in `x.sum(1)`.
 */
export function readOptions<T extends object>(
  options: T | number | readonly number[] | null | undefined,
  known: readonly (keyof T & string)[],
  bare?: keyof T & string,
): Partial<T> {
  if (options === undefined) return {};
  if (bare && (typeof options === 'number' || options === null || Array.isArray(options))) {
    return { [bare]: options } as Partial<T>;
  }
  if (options === null) return {};
  const list = (): string => known.join(', ');
  if (typeof options !== 'object') refuse('the options', `an object with ${list()}`, options);
  const given = record('the options', options);
  for (const key in given) {
    if (!(known as readonly string[]).includes(key)) {
      throw new TensorError('value', `unknown option ${show(key)}; the options are ${list()}`);
    }
  }
  const copy: Record<string, unknown> = {};
  for (const key of known) {
    const value = given[key];
    if (value !== undefined && (value !== null || NULLABLE.includes(key))) copy[key] = value;
  }
  return copy as Partial<T>;
}

export function integer(role: string, value: unknown, code?: ErrorCode): number {
  if (typeof value === 'bigint') return Number(value);
  return Number.isInteger(value) ? (value as number) : refuse(role, 'an integer', value, code);
}

/** An integer of at least `least`. */
export function count(role: string, value: unknown, least = 0): number {
  const checked = integer(role, value);
  return checked >= least ? checked : refuse(role, `at least ${least}`, value);
}

/** Any number but NaN. */
export function number(role: string, value: unknown): number {
  return typeof value === 'number' && !Number.isNaN(value)
    ? value
    : refuse(role, 'a number', value);
}

export function boolean(role: string, value: unknown): boolean {
  return typeof value === 'boolean' ? value : refuse(role, 'true or false', value);
}

/** The length of an array or typed array. A proxy of an array could give anything. */
export function lengthOf(list: ArrayLike<unknown>): number {
  if (!Array.isArray(list)) return arrayLength(list as TypedArray);
  const { length } = list;
  return Number.isInteger(length) && length >= 0 ? length : refuse('a length', 'a count', length);
}

/** The entries of an array or typed array, each passed through `readEntry`; holes are `undefined`. */
export function listOf<T>(role: string, value: unknown, readEntry: (entry: unknown) => T): T[] {
  if (!Array.isArray(value) && !dtypeOfArray(value)) refuse(role, 'an array', value);
  const entries = value as ArrayLike<unknown>;
  const length = lengthOf(entries);
  if (length > MAX_LIST_LENGTH) {
    const sizes = `${String(length)} entries, past the limit of ${String(MAX_LIST_LENGTH)}`;
    throw new TensorError('memory', `${role} has ${sizes}`);
  }
  const list: T[] = [];
  for (let i = 0; i < length; i++) list.push(readEntry(entries[i]));
  return list;
}

/** A list of integers; a single one counts as a list of one. */
export function integers(role: string, value: unknown): number[] {
  if (typeof value !== 'object') return [integer(role, value)];
  return listOf(role, value, (entry) => integer(`each entry of ${role}`, entry));
}

/** What `choices` has under the name `value`. */
export function choice<T>(role: string, value: unknown, choices: Readonly<Record<string, T>>): T {
  if (typeof value === 'string' && Object.hasOwn(choices, value)) return choices[value];
  return refuse(role, `one of ${Object.keys(choices).join(', ')}`, value);
}

export function dtypeName(value: unknown): DType {
  const isKnown = DTYPES.includes(value as DType);
  return isKnown
    ? (value as DType)
    : refuse('dtype', `one of ${DTYPES.join(', ')}`, value, 'dtype');
}

/** A dtype as C++ numbers it. */
export function dtypeCode(value: unknown): number {
  return DTYPES.indexOf(dtypeName(value));
}
