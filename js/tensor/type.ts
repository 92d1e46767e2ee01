import { DimTag, DTYPES, MAX_ELEMENTS } from '../base/constants.generated.js';
import type { DType } from '../base/dtypes.js';
import { showList } from '../base/errors.js';
import { readList, readNumber, readString } from '../runtime/message.js';

/**
 * The size of an axis in a graph: a number, a name (equal names are equal sizes; derived ones read
 * like `'2*n+1'`), bounds, or `null` for unknown.
 */
export type Dimension = number | string | { min: number; max: number } | null;

/** What is known of a tensor before it exists. */
export interface TensorType {
  dtype: DType;
  /** `null` when not even the rank is known. */
  shape: Dimension[] | null;
  /** Set for a model's sequence, whose elements have that dtype and shape. */
  sequence?: true;
  /** Set for a model's value that may be absent. */
  optional?: true;
}

function readDimension(): Dimension {
  const tag: DimTag = readNumber();
  if (tag === DimTag.Known) return readNumber();
  if (tag === DimTag.Named) return readString();
  const min = readNumber();
  const max = readNumber();
  if (max < MAX_ELEMENTS) return { min, max };
  return min === 0 ? null : { min, max: Infinity };
}

export function readType(): TensorType {
  const dtype = DTYPES[readNumber()];
  const isSequence = readNumber();
  const isOptional = readNumber();
  const type: TensorType = { dtype, shape: readNumber() ? readList(readDimension) : null };
  if (isSequence) type.sequence = true;
  if (isOptional) type.optional = true;
  return type;
}

function showDimension(size: Dimension): string {
  if (size === null) return '?';
  if (typeof size !== 'object') return String(size);
  return `${String(size.min)}..${size.max === Infinity ? '' : String(size.max)}`;
}

/** Prints a shape as error messages do: `[batch, 1..512, ?]`. */
export function showShape(shape: TensorType['shape']): string {
  return shape ? showList(shape.map(showDimension)) : '[...]';
}
