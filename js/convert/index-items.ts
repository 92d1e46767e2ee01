// The items of `at` and `set`, as src/shape/index_items.h reads them.

import { integer, record, refuse } from '../base/arguments.js';
import { show, tagOf, TensorError } from '../base/errors.js';
import { Fields, type Attribute } from '../runtime/message.js';
import { Tensor } from '../tensor/tensor.js';
import { isList } from './nested.js';
import { asIndices, type TensorLike } from './operands.js';

/** Python's `start:stop:step`. Bounds clamp, and count from the end if negative. */
export interface SliceItem {
  /** The first position. Default: the end that `step` leaves from. */
  readonly start?: number | bigint | null | undefined;
  /** The position before which it stops. Default: past the other end. */
  readonly stop?: number | bigint | null | undefined;
  /** Not 0. Default: 1. */
  readonly step?: number | bigint | null | undefined;
}

/**
 * A position; a string of items in Python's syntax; a slice; `null` for a new axis; a boolean for a
 * new axis of length 1 or 0; or positions or a mask, as a tensor or an array.
 */
export type IndexItem = string | SliceItem | null | TensorLike;

const enum Kind {
  Position,
  Slice,
  NewAxis,
  Ellipsis,
  Array,
  Text,
}

const SLICE_PARTS = ['start', 'stop', 'step'];

/** An empty `std::optional`, or an empty string. */
const NONE = 0;

function encoded(kind: Kind, parts: (number | undefined)[] = [], source?: string): Attribute {
  const slots: Attribute[] = [kind];
  for (let i = 0; i < SLICE_PARTS.length; i++) {
    const part = parts[i];
    if (part === undefined) slots.push(NONE);
    else slots.push(1, part);
  }
  slots.push(NONE, source ?? NONE);
  return new Fields(slots);
}

function sliceParts(item: object): (number | undefined)[] {
  const slice = record('an index', item);
  for (const key in slice) {
    if (!SLICE_PARTS.includes(key)) {
      throw new TensorError('index', `a slice has start, stop and step, but no ${show(key)}`);
    }
  }
  return SLICE_PARTS.map((part) => {
    const value = slice[part] ?? undefined;
    if (value === undefined || value === Infinity || value === -Infinity) return value as never;
    return integer(`the ${part} of a slice`, value, 'index');
  });
}

/** Appends the item's tensor, if it is one, to `arrays`. */
export function encodeItem(item: unknown, arrays: Tensor[]): Attribute {
  if (typeof item === 'string') return encoded(Kind.Text, [], item);
  if (typeof item === 'boolean') return encoded(Kind.Text, [], item ? 'True' : 'False');
  if (typeof item === 'number' || typeof item === 'bigint') {
    return encoded(Kind.Position, [integer('an index', item, 'index')]);
  }
  if (item === null) return encoded(Kind.NewAxis);
  if (item instanceof Tensor || isList(item) || (typeof item === 'object' && 'data' in item)) {
    arrays.push(asIndices(item));
    return encoded(Kind.Array);
  }
  if (tagOf(item) !== 'Object') {
    const kinds = 'an integer, a string, a slice, null, a boolean, an array or a tensor';
    refuse('an index', kinds, item, 'index');
  }
  return encoded(Kind.Slice, sliceParts(item as object));
}
