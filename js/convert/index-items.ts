// The items of `at` and `set`, as src/shape/index_items.h reads them.

import { integer, record, refuse } from '../base/arguments.js';
import { show, tagOf, TensorError } from '../base/errors.js';
import { Tensor } from '../tensor/tensor.js';
import { isList } from './nested.js';
import { asIndices, type TensorLike } from './operands.js';
import { IndexItemKind as Kind } from '../base/constants.generated.js';
import type { IndexItem as Encoded } from '../runtime/operators.generated.js';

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

const SLICE_PARTS = ['start', 'stop', 'step'];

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
export function encodeItem(item: unknown, arrays: Tensor[]): Encoded {
  if (typeof item === 'string') return { kind: Kind.Text, source: item };
  if (typeof item === 'boolean') return { kind: Kind.Text, source: item ? 'True' : 'False' };
  if (typeof item === 'number' || typeof item === 'bigint') {
    return { kind: Kind.Position, start: integer('an index', item, 'index') };
  }
  if (item === null) return { kind: Kind.NewAxis };
  if (item instanceof Tensor || isList(item) || (typeof item === 'object' && 'data' in item)) {
    arrays.push(asIndices(item));
    return { kind: Kind.Array };
  }
  if (tagOf(item) !== 'Object') {
    const kinds = 'an integer, a string, a slice, null, a boolean, an array or a tensor';
    refuse('an index', kinds, item, 'index');
  }
  const [start, stop, step] = sliceParts(item as object);
  return { kind: Kind.Slice, start, stop, step };
}
