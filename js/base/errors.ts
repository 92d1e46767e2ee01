import type { ERROR_CODES } from './constants.generated.js';

/**
 * The kind of a failure:
 * - `'shape'`: ranks, sizes, axes or strict slice bounds that do not fit.
 * - `'dtype'`: a dtype that the operator does not take.
 * - `'index'`: a position out of range, or a malformed index.
 * - `'value'`: any other bad argument, or a bad file of tensors.
 * - `'memory'`: out of memory, or past a size limit.
 * - `'model'`: a model that cannot be fetched, read or supported.
 * - `'state'`: use before `init` or after `dispose`, or a failed `init`.
 */
export type ErrorCode = (typeof ERROR_CODES)[number];

/** Every failure. After one, the library works on, nothing has leaked and no argument has changed. */
export class TensorError extends Error {
  override readonly name = 'TensorError';
  /** The kind of failure. */
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}

/** The kind of an object from any realm, such as 'Promise'; 'Object' for a plain one. */
export function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

/** Prints a user's value for a message, briefly: an object only by its kind. */
export function show(value: unknown): string {
  switch (typeof value) {
    case 'string':
      return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
    case 'bigint':
      return `${String(value)}n`;
    case 'function':
      return 'a function';
    case 'object': {
      if (value === null) return 'null';
      const kind = tagOf(value)
        .slice(0, 60)
        .replace(/^(Array|Object|Tensor|Graph)$/, (tag) => tag.toLowerCase());
      return `${/^[aeio]/i.test(kind) ? 'an' : 'a'} ${kind}`;
    }
    default:
      return String(value);
  }
}

/** Prints sizes as the C++ side does: `[2, 3]`. */
export function showList(list: readonly unknown[]): string {
  return `[${list.join(', ')}]`;
}

/** A URL or a path for a message: short, and without what may be secret, such as a signed query. */
export function showLocation(location: string | URL): string {
  const text = String(location)
    .replace(/^(data:[^,;]*)[^]*/i, '$1…')
    .replace(/[?#][^]*/, '')
    .replace(/^(\w+:\/\/)[^/]*@/, '$1');
  return text.length > 200 ? `${text.slice(0, 100)}…${text.slice(-100)}` : text;
}

/** The message of what reading `location` threw. The platform may have quoted the location in it. */
export function showCause(cause: unknown, location?: string | URL): string {
  const reason = cause instanceof Error ? String(cause.message) : show(cause);
  return location ? reason.split(String(location)).join(showLocation(location)) : reason;
}
