// Functions that move along an axis.

import { count, integer, integers, readOptions, refuse } from '../../base/arguments.js';
import { BinaryKind } from '../../base/constants.generated.js';
import { asTensor, flattened, type Axes, type TensorLike } from '../../convert/operands.js';
import type { Like } from '../../convert/result-types.js';
import * as ops from '../../runtime/operators.generated.js';
import { apply } from '../../tensor/apply.js';
import { axisIn, sizeAlong, sizesOf, sliced } from '../core/operands.js';
import { copy } from '../core/tensor.js';
import { remainder } from '../elementwise/arithmetic.js';
import { binary } from '../elementwise/kinds.js';
import { concat, split, squeeze, type JoinOptions } from './arrange.js';
import { reshape } from './reshape.js';

/** The options of {@link roll}. */
export interface RollOptions {
  /** One axis, or one for each shift. Default: `x` is rolled as if it were flat. */
  axis?: number | readonly number[] | null;
}

/** A copy whose elements have moved `shift` places along an axis, those past the end to the start. */
export function roll<X extends TensorLike>(
  x: X,
  shift: number | readonly number[],
  options?: RollOptions | Axes,
): Like<X> {
  const { axis = null } = readOptions(options, ['axis'], 'axis');
  const [shifts, axes] = [integers('shift', shift), integers('axis', axis ?? 0)];
  const moves = shifts.length === 1 ? axes.length : shifts.length;
  if (axes.length !== 1 && axes.length !== moves)
    refuse('axis', 'one axis, or one for each shift', axis, 'shape');
  const source = asTensor(x);
  let rolled = axis === null ? flattened(source) : source;
  for (let i = 0; i < moves; i++) {
    const along = axisIn(rolled, axes[i % axes.length]);
    const cut = remainder(-shifts[i % shifts.length], sizeAlong(rolled, along));
    rolled = concat([sliced(rolled, along, cut), sliced(rolled, along, 0, cut)], along);
  }
  return reshape(moves > 0 ? rolled : copy(rolled), sizesOf(source));
}

/** The options of {@link diff}. */
export interface DiffOptions {
  /** How many times to take differences. Default: 1. */
  n?: number;
  /** Default: -1. */
  axis?: number;
}

/** Each element less the one before it along an axis; for bool, whether they differ. */
export function diff<X extends TensorLike>(x: X, options?: DiffOptions | number): Like<X> {
  const { n = 1, axis = -1 } = readOptions(options, ['n', 'axis'], 'n');
  const source = asTensor(x);
  const along = axisIn(source, axis);
  const size = source.shape[along];
  const times = Math.min(count('n', n), typeof size === 'number' ? size : Infinity);
  const difference = source.dtype === 'bool' ? BinaryKind.NotEqual : BinaryKind.Sub;
  let result = source;
  for (let i = 0; i < times; i++) {
    const parts = [sliced(result, along, 1), sliced(result, along, 0, -1)];
    if (i > 0) result.dispose();
    result = binary(difference, parts[0], parts[1]);
    for (const part of parts) part.dispose();
  }
  return times > 0 ? result : copy(source);
}

/** The options of {@link slidingWindow}. */
export interface SlidingWindowOptions {
  /** Default: -1. */
  axis?: number;
  /** From the start of one window to the next. Default: 1. */
  step?: number;
}

/**
 * A view of each whole window of `size` elements along an axis. That axis then counts the windows, and a
 * new last one runs through each. It is read-only where they overlap.
 */
export function slidingWindow<X extends TensorLike>(
  x: X,
  size: number,
  options?: SlidingWindowOptions | number,
): Like<X> {
  const { axis = -1, step = 1 } = readOptions(options, ['axis', 'step'], 'axis');
  const op = ops.Unfold({
    axis: integer('axis', axis),
    size: count('size', size),
    step: count('step', step, 1),
  });
  return apply(op, [asTensor(x)]);
}

/** A view of each position along an axis, without that axis. It undoes `stack`. */
export function unstack<X extends TensorLike>(x: X, options?: JoinOptions | number): Like<X>[] {
  const { axis = 0 } = readOptions(options, ['axis'], 'axis');
  const source = asTensor(x);
  const along = axisIn(source, axis);
  const size = source.shape[along];
  if (typeof size !== 'number') refuse(`the size of axis ${along}`, 'known', size, 'shape');
  return size === 0 ? [] : split(source, size, along).map((part) => squeeze(part, along));
}
