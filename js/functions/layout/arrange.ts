import { choice, integer, integers, listOf, readOptions } from '../../base/arguments.js';
import { BorderMode, SplitRule } from '../../base/constants.generated.js';
import { TensorError } from '../../base/errors.js';
import {
  asElementsOf,
  asIntegers,
  asTensor,
  asTensors,
  type Axes,
  type IntegersLike,
  type TensorLike,
} from '../../convert/operands.js';
import type { Like } from '../../convert/result-types.js';
import * as ops from '../../runtime/operators.generated.js';
import { apply, applyAll } from '../../tensor/apply.js';
import type { Tensor } from '../../tensor/tensor.js';

const PAD_MODES = {
  constant: BorderMode.Constant,
  edge: BorderMode.Edge,
  reflect: BorderMode.Reflect,
  symmetric: BorderMode.Symmetric,
  wrap: BorderMode.Wrap,
};

/** The options of `squeeze`. */
export interface SqueezeOptions {
  /** The axes to remove, each of size 1. Default: all that have that size. */
  axis?: IntegersLike | null;
}

/** A view without axes of size 1. */
export function squeeze<X extends TensorLike>(x: X, options?: SqueezeOptions | Axes): Like<X> {
  const { axis = null } = readOptions(options, ['axis'], 'axis');
  return apply(ops.Squeeze(), [asTensor(x), axis === null ? undefined : asIntegers('axis', axis)]);
}

/** A view with new axes of size 1, which `axis` places in the result. */
export function expandDims<X extends TensorLike>(x: X, axis: IntegersLike): Like<X> {
  return apply(ops.Unsqueeze(), [asTensor(x), asIntegers('axis', axis)]);
}

/** The options of `flip`. */
export interface FlipOptions {
  /** The axes to reverse. Default: all. */
  axis?: number | readonly number[] | null;
}

/** A view with the order of the elements reversed along some axes. */
export function flip<X extends TensorLike>(x: X, options?: FlipOptions | Axes): Like<X> {
  const { axis = null } = readOptions(options, ['axis'], 'axis');
  const axes = axis === null ? undefined : integers('axis', axis);
  return apply(ops.Flip({ axes }), [asTensor(x)]);
}

/** The options of `concat`, `stack` and `split`. */
export interface JoinOptions {
  /** The axis along which the parts lie. Default: 0. */
  axis?: number;
}

function join(list: unknown, options: JoinOptions | number | undefined, stacks: boolean): Tensor {
  const { axis = 0 } = readOptions(options, ['axis'], 'axis');
  const parts = asTensors(listOf('the list of tensors', list, (entry) => entry));
  return apply(ops.Concat({ axis: integer('axis', axis), stacks }), parts);
}

/** Joins tensors, whose other axes match, along an existing axis. Their dtypes are promoted. */
export function concat<List extends readonly TensorLike[]>(
  list: List,
  options?: JoinOptions | number,
): Like<List[number]> {
  return join(list, options, false);
}

/** Joins tensors of one shape along a new axis. Their dtypes are promoted. */
export function stack<List extends readonly TensorLike[]>(
  list: List,
  options?: JoinOptions | number,
): Like<List[number]> {
  return join(list, options, true);
}

/**
 * Cuts `x` into views: into `sections` equal parts, or, given a list, at those positions, so that
 * `[2, 5]` gives `:2`, `2:5` and `5:`.
 */
export function split<X extends TensorLike>(
  x: X,
  sections: IntegersLike,
  options?: JoinOptions | number,
): Like<X>[] {
  const axis = integer('axis', readOptions(options, ['axis'], 'axis').axis ?? 0);
  if (typeof sections !== 'object') {
    const count = integer('sections', sections);
    return applyAll(ops.Split({ axis, count, rule: SplitRule.EqualParts }), [asTensor(x)]);
  }
  const positions = asIntegers('sections', sections);
  const op = ops.Split({ axis, count: positions.size + 1, rule: SplitRule.AtPositions });
  return applyAll(op, [asTensor(x), positions]);
}

/** The options of `pad`. */
export interface PadOptions {
  /**
   * What continues `a b c`: a 'constant'; its 'edge', `c c`; 'reflect', `b a`; 'symmetric', `c b`;
   * or 'wrap', `a b`. Default: 'constant'.
   */
  mode?: 'constant' | 'edge' | 'reflect' | 'symmetric' | 'wrap';
  /** The one value that the mode 'constant' adds. Default: 0. */
  constantValues?: TensorLike;
}

/**
 * A copy that is longer at both ends of its axes. `padWidth` is one number for every end, one
 * `[before, after]` for every axis, or a list with such a pair for each.
 */
export function pad<X extends TensorLike>(
  x: X,
  padWidth: TensorLike,
  options?: PadOptions,
): Like<X> {
  const { mode = 'constant', constantValues } = readOptions(options, ['mode', 'constantValues']);
  const op = ops.Pad({ mode: choice('mode', mode, PAD_MODES), takesPairs: true });
  if (constantValues !== undefined && mode !== 'constant') {
    throw new TensorError('value', `the mode '${mode}' takes no constantValues`);
  }
  const source = asTensor(x);
  const constant = constantValues === undefined ? undefined : asElementsOf(source, constantValues);
  return apply(op, [source, asTensor(padWidth, 'int64'), constant]);
}

/** A copy that repeats `x` along each axis. Leading ones lengthen `reps` or the shape to match. */
export function tile<X extends TensorLike>(x: X, reps: IntegersLike): Like<X> {
  return apply(ops.Tile({ alignsRanks: true }), [asTensor(x), asIntegers('reps', reps)]);
}

/** The options of `triu` and `tril`. */
export interface TriangleOptions {
  /** The last diagonal kept: 0 is the main one, and positive ones lie above it. Default: 0. */
  k?: number;
}

function triangle(
  x: TensorLike,
  options: TriangleOptions | number | undefined,
  upper: boolean,
): Tensor {
  const { k = 0 } = readOptions(options, ['k'], 'k');
  return apply(ops.Trilu({ upper }), [asTensor(x), asIntegers('k', k)]);
}

/** A copy with zeros below a diagonal of the last two axes. */
export function triu<X extends TensorLike>(x: X, options?: TriangleOptions | number): Like<X> {
  return triangle(x, options, true);
}

/** A copy with zeros above a diagonal of the last two axes, such as a causal attention mask. */
export function tril<X extends TensorLike>(x: X, options?: TriangleOptions | number): Like<X> {
  return triangle(x, options, false);
}
