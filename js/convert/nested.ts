// Nested arrays.

import { lengthOf } from '../base/arguments.js';
import { MAX_ELEMENTS, MAX_RANK } from '../base/constants.generated.js';
import { dtypeOfArray, type DType } from '../base/dtypes.js';
import { show, showList, TensorError } from '../base/errors.js';
import { numeric } from './elements.js';
import { followed } from './lent-views.js';

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || dtypeOfArray(value) !== undefined;
}

/** The shape that the first entry at each depth suggests. */
export function nestedShape(data: unknown): number[] {
  const shape: number[] = [];
  let entries = 1;
  for (let level = data; isList(level); level = followed(level[0])) {
    if (shape.length === MAX_RANK) {
      const limit = String(MAX_RANK);
      throw new TensorError(
        'memory',
        `the array is cyclic, or nested past the rank limit of ${limit}`,
      );
    }
    const length = lengthOf(level);
    shape.push(length);
    entries *= length;
    if (entries > MAX_ELEMENTS) {
      const limit = String(MAX_ELEMENTS);
      throw new TensorError(
        'memory',
        `an array of shape ${showList(shape)} has over ${limit} elements`,
      );
    }
  }
  return shape;
}

/** Visits the innermost arrays in order, checking that all have the shape. */
export function forEachRow(
  data: unknown,
  shape: readonly number[],
  visit: (row: ArrayLike<unknown>, length: number) => void,
): void {
  const descend = (level: unknown, axis: number): void => {
    if (!isList(level) || lengthOf(level) !== shape[axis]) {
      const found = isList(level) ? `length ${String(lengthOf(level))}` : show(level);
      const expected = `axis ${String(axis)} has length ${String(shape[axis])}`;
      throw new TensorError('shape', `the array is ragged: ${expected}, and also ${found}`);
    }
    if (axis === shape.length - 1) visit(level, shape[axis]);
    else for (let i = 0; i < shape[axis]; i++) descend(followed(level[i]), axis + 1);
  };
  if (shape.length === 0) visit([data], 1);
  else descend(data, 0);
}

/** The dtypes that the values suggest, at least one. Plain numbers suggest `forNumbers`. */
export function nestedDTypes(data: unknown, shape: readonly number[], forNumbers: DType): DType[] {
  const found = new Set<DType>();
  let hasFraction = false;
  let hasPlainNumber = false;
  forEachRow(data, shape, (row, length) => {
    const typed = dtypeOfArray(row);
    if (typed) found.add(typed);
    let lastKind: string | undefined;
    for (let i = 0; !typed && i < length; i++) {
      const value = row[i];
      hasFraction ||= typeof numeric(value) === 'number' && !Number.isInteger(Number(value));
      if (typeof value === lastKind) continue;
      lastKind = typeof value;
      if (lastKind === 'number') hasPlainNumber = true;
      else found.add(lastKind === 'boolean' ? 'bool' : 'int64');
    }
  });
  // Whole numbers take the dtype of bigints beside them, which a float would round.
  const joinsBigints = found.has('int64') && !hasFraction;
  if (found.size === 0 || (hasPlainNumber && !joinsBigints)) found.add(forNumbers);
  return [...found];
}
