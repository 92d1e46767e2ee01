// Functions that rest on the order of the elements.

import { boolean, choice, integer, integers, readOptions, refuse } from '../../base/arguments.js';
import {
  asTensor,
  flattened,
  ownDType,
  type Axes,
  type TensorLike,
} from '../../convert/operands.js';
import type { Floating, Like } from '../../convert/result-types.js';
import * as ops from '../../runtime/operators.generated.js';
import { apply, applyAll } from '../../tensor/apply.js';
import { Tensor } from '../../tensor/tensor.js';
import { asCounts, axisIn, sizeAlong, sizeOver, sizesOf, sliced } from '../core/operands.js';
import { toArray } from '../core/read.js';
import { copy } from '../core/tensor.js';
import { add, multiply, subtract } from '../elementwise/arithmetic.js';
import { isnan } from '../elementwise/logic.js';
import { where } from '../elementwise/select.js';
import { take } from '../indexing/gather.js';
import { expandDims } from '../layout/arrange.js';
import { arange } from '../layout/create.js';
import { broadcastTo, reshape, transpose } from '../layout/reshape.js';
import { any, mean, prod, sum, type AxisOptions } from '../reduce/reduce.js';
import { cumsum } from '../reduce/statistics.js';
import { sort } from './sort.js';

/** The middle element, or the mean of the middle two; NaN if there is one. Integers give float32. */
export function median<X extends TensorLike>(x: X, options?: AxisOptions | Axes): Floating<X> {
  const { axis = null, keepdims = false } = readOptions(options, ['axis', 'keepdims'], 'axis');
  const source = asTensor(x);
  const every = source.shape?.map((_, i) => i) ?? [];
  const given =
    axis === null ? every : integers('axis', axis instanceof Tensor ? toArray(axis) : axis);
  const axes = given.map((each) => axisIn(source, each));
  const others = every.filter((each) => !axes.includes(each));
  if (others.length + axes.length > every.length) refuse('axis', 'distinct axes', axis, 'shape');
  const moved = axis === null ? source : transpose(source, [...others, ...axes]);
  const length = prod(sizesOf(moved, others.length), { keepdims: true });
  const lines = sort(reshape(moved, [sizesOf(moved, 0, others.length), length]));
  const half = sizeOver(length, 2);
  const middle = mean(sliced(lines, -1, subtract(subtract(length, half), 1), add(half, 1)), -1);
  // A NaN sorts last.
  const result = where(any(isnan(sliced(lines, -1, -1)), -1), NaN, middle);
  return boolean('keepdims', keepdims) ? expandDims(result, axes) : result;
}

/** The options of {@link searchsorted}. */
export interface SearchOptions {
  /** Whether a value goes before the elements that equal it, or after them. Default: 'left'. */
  side?: 'left' | 'right';
}

/** For each value, the int32 position at which it would keep an ascending vector in order. */
export function searchsorted(
  sorted: TensorLike,
  values: TensorLike,
  options?: SearchOptions,
): Tensor<'int32'> {
  const { side = 'left' } = readOptions(options, ['side']);
  const op = ops.SearchSorted({ afterEquals: choice('side', side, { left: false, right: true }) });
  // Plain numbers are rounded only beside narrow floats, which were rounded too.
  const numbers =
    [sorted, values].map(ownDType).find((dtype) => dtype?.startsWith('float')) ?? 'float64';
  return apply(op, [asTensor(sorted, numbers), asTensor(values, numbers)]);
}

/** The options of {@link repeat}. */
export interface RepeatOptions {
  /** Default: `x` is flattened. */
  axis?: number | null;
}

/** A copy with each element repeated along an axis: all `repeats` times, or each by its own count. */
export function repeat<X extends TensorLike>(
  x: X,
  repeats: TensorLike,
  options?: RepeatOptions | number | null,
): Like<X> {
  const { axis = null } = readOptions(options, ['axis'], 'axis');
  const source = axis === null ? flattened(x) : asTensor(x);
  const along = axisIn(source, axis ?? 0);
  const size = sizeAlong(source, along);
  const counts = asCounts('repeats', repeats);
  if (counts.ndim === 0) {
    const [before, after] = [sizesOf(source, 0, along), sizesOf(source, along + 1)];
    const copies = copy(broadcastTo(expandDims(source, along + 1), [before, size, counts, after]));
    return reshape(copies, [before, multiply(size, counts), after]);
  }
  const each = broadcastTo(counts, size);
  const positions = arange(0n, sum(each));
  return take(source, searchsorted(cumsum(each), positions, { side: 'right' }), along);
}

/** The options of {@link unique}. */
export interface UniqueOptions {
  /** Compares whole slices along this axis, such as rows. Default: `x` is flattened. */
  axis?: number | null;
  /** Adds `indices` to the result. Default: false. */
  returnIndex?: boolean;
  /** Adds `inverse` to the result. Default: false. */
  returnInverse?: boolean;
  /** Adds `counts` to the result. Default: false. */
  returnCounts?: boolean;
}

/** What {@link unique} gives when more is asked for. It has only the parts that were. */
export interface Unique<X = Tensor> {
  /** The distinct elements, in order. */
  values: Like<X>;
  /** Where each first occurs. */
  indices: Tensor<'int32'>;
  /** Which of them each element is. */
  inverse: Tensor<'int32'>;
  /** How often each occurs. */
  counts: Tensor<'int32'>;
}

/** The distinct elements, sorted. All NaNs count as one. */
export function unique<X extends TensorLike>(x: X, options?: Pick<UniqueOptions, 'axis'>): Like<X>;
/** The same as `values`, with what else is asked for. */
export function unique<X extends TensorLike>(x: X, options: UniqueOptions): Unique<X>;
export function unique(x: TensorLike, options?: UniqueOptions): Tensor | Partial<Unique> {
  const known = ['axis', 'returnIndex', 'returnInverse', 'returnCounts'] as const;
  const { axis = null, ...flags } = readOptions(options, known);
  const source = asTensor(x);
  const op = ops.Unique({ axis: axis === null ? undefined : integer('axis', axis) });
  const [values, indices, inverse, counts] = applyAll(op, [source]);
  const wants = (flag: keyof typeof flags): boolean => boolean(flag, flags[flag] ?? false);
  const more = {
    ...(wants('returnIndex') && { indices }),
    ...(wants('returnInverse') && {
      inverse: axis === null ? reshape(inverse, sizesOf(source)) : inverse,
    }),
    ...(wants('returnCounts') && { counts }),
  };
  return Object.keys(flags).length > 0 ? { values, ...more } : values;
}
