import { integers, listOf, readOptions } from '../../base/arguments.js';
import { TensorError } from '../../base/errors.js';
import { encodeItem, type IndexItem } from '../../convert/index-items.js';
import { asElementsOf, asTensor, type TensorLike } from '../../convert/operands.js';
import type { Like } from '../../convert/result-types.js';
import * as ops from '../../runtime/operators.generated.js';
import { apply, applyNow } from '../../tensor/apply.js';
import { Tensor } from '../../tensor/tensor.js';

export type { IndexItem, SliceItem } from '../../convert/index-items.js';

/**
 * NumPy's `x[...]`, as in `x.at(0, '::-1')` or `x.at(':, [0, 2]')`. Integers, slices and new axes
 * give a view; positions or masks in an array or tensor give a copy. The result is always a tensor.
 */
export function at<X extends TensorLike>(x: X, ...items: IndexItem[]): Like<X> {
  const inputs = [asTensor(x)];
  return apply(ops.At({ items: items.map((item) => encodeItem(item, inputs)) }), inputs);
}

/**
 * NumPy's `x[...] = value`. `items` is one item of `at` or an array of them, so a plain array of
 * positions needs brackets of its own: `x.set([[0, 2]], 1)`. The value is converted to the dtype of
 * `x`, broadcasts, and may overlap `x`. If it throws, `x` is unchanged.
 */
export function set(x: Tensor, items: IndexItem | readonly IndexItem[], value: TensorLike): void {
  if (!(x instanceof Tensor)) {
    throw new TensorError('value', 'can only assign to a tensor; make one with tensor()');
  }
  const inputs = [x];
  const list = Array.isArray(items) ? items : [items];
  const encoded = listOf('the index', list, (item) => encodeItem(item, inputs));
  // It is more likely a list of positions that happens to be empty than NumPy's `x[()]`.
  if (encoded.length === 0 && x.ndim > 0) {
    const choices = "write '...' for every element, or [[]] for a list of no positions";
    throw new TensorError('index', `the index has no items; ${choices}`);
  }
  applyNow(ops.Assign({ items: encoded }), [...inputs, asElementsOf(x, value)]);
}

/** The bounds of `slice`. Each list has one integer for each axis. */
export interface SliceOptions {
  /** The first positions. */
  lower: readonly (number | bigint)[];
  /** The positions before which it stops. */
  upper: readonly (number | bigint)[];
  /** The steps, all positive. Default: ones. */
  strides?: readonly (number | bigint)[];
}

/**
 * The strict slice, a view. It clamps nothing: `0 <= lower <= upper <= size` must hold on every
 * axis. Each size of the result is `ceil((upper - lower) / stride)`, known even if those of `x` are not.
 */
export function slice<X extends TensorLike>(x: X, options: SliceOptions): Like<X> {
  const { lower, upper, strides } = readOptions(options, ['lower', 'upper', 'strides']);
  const steps = strides === undefined ? undefined : integers('strides', strides);
  const bounds = { lower: integers('lower', lower), upper: integers('upper', upper) };
  return apply(ops.StrictSlice({ ...bounds, strides: steps }), [asTensor(x)]);
}
