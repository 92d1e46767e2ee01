/* eslint-disable prefer-rest-params -- see surplus.ts */
import { integer, integers, listOf, oneOf, readOptions } from '../../base/arguments.js';
import {
  asElementsOf,
  asIntegers,
  asTensor,
  type IntegersLike,
  type TensorLike,
} from '../../convert/operands.js';
import { TensorError } from '../../base/errors.js';
import { apply, applyAll } from '../../tensor/apply.js';
import { call } from '../../runtime/lifetime.js';
import { optional } from '../../runtime/message.js';
import { refuseAfterOptions, refuseSurplus } from '../../runtime/surplus.js';
import type { Tensor } from '../../tensor/tensor.js';

const PAD_MODES = ['constant', 'edge', 'reflect', 'symmetric', 'wrap'] as const;

const enum SplitRule {
  EqualParts,
  AtPositions,
}

/** The options of `squeeze`. */
export interface SqueezeOptions {
  /** The axes to remove, each of size 1. Default: all that have that size. */
  axis?: IntegersLike | null;
}

/** A view without axes of size 1. */
export function squeeze(x: TensorLike, options?: SqueezeOptions): Tensor {
  refuseAfterOptions('squeeze', arguments, 2);
  return call('squeeze', () => {
    const { axis = null } = readOptions(options, ['axis']);
    return apply('Squeeze', [asTensor(x), axis === null ? undefined : asIntegers('axis', axis)]);
  });
}

/** A view with new axes of size 1, which `axis` places in the result. */
export function expandDims(x: TensorLike, axis: IntegersLike): Tensor {
  return call('expandDims', () => {
    refuseSurplus(arguments, 2);
    return apply('Unsqueeze', [asTensor(x), asIntegers('axis', axis)]);
  });
}

/** The options of `flip`. */
export interface FlipOptions {
  /** The axes to reverse. Default: all. */
  axis?: number | readonly number[] | null;
}

/** A view with the order of the elements reversed along some axes. */
export function flip(x: TensorLike, options?: FlipOptions): Tensor {
  refuseAfterOptions('flip', arguments, 2);
  return call('flip', () => {
    const { axis = null } = readOptions(options, ['axis']);
    const axes = axis === null ? undefined : integers('axis', axis);
    return apply('Flip', [asTensor(x)], [optional(axes)]);
  });
}

/** The options of `concat`, `stack` and `split`. */
export interface JoinOptions {
  /** The axis along which the parts lie. Default: 0. */
  axis?: number;
}

function join(list: unknown, options: JoinOptions | undefined, stacks: boolean): Tensor {
  const { axis = 0 } = readOptions(options, ['axis']);
  const parts = listOf('the list of tensors', list, (entry) => asTensor(entry));
  return apply('Concat', parts, [integer('axis', axis), stacks, false]);
}

/** Joins tensors, whose other axes match, along an existing axis. Their dtypes are promoted. */
export function concat(list: readonly TensorLike[], options?: JoinOptions): Tensor {
  refuseAfterOptions('concat', arguments, 2);
  return call('concat', () => join(list, options, false));
}

/** Joins tensors of one shape along a new axis. Their dtypes are promoted. */
export function stack(list: readonly TensorLike[], options?: JoinOptions): Tensor {
  refuseAfterOptions('stack', arguments, 2);
  return call('stack', () => join(list, options, true));
}

/**
 * Cuts `x` into views: into `sections` equal parts, or, given a list, at those positions, so that
 * `[2, 5]` gives `:2`, `2:5` and `5:`.
 */
export function split(x: TensorLike, sections: IntegersLike, options?: JoinOptions): Tensor[] {
  refuseAfterOptions('split', arguments, 3);
  return call('split', () => {
    const axis = integer('axis', readOptions(options, ['axis']).axis ?? 0);
    if (typeof sections !== 'object') {
      const count = integer('sections', sections);
      return applyAll('Split', [asTensor(x)], [axis, count, SplitRule.EqualParts]);
    }
    const positions = asIntegers('sections', sections);
    const attributes = [axis, positions.size + 1, SplitRule.AtPositions];
    return applyAll('Split', [asTensor(x), positions], attributes);
  });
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
export function pad(x: TensorLike, padWidth: TensorLike, options?: PadOptions): Tensor {
  refuseAfterOptions('pad', arguments, 3);
  return call('pad', () => {
    const { mode = 'constant', constantValues } = readOptions(options, ['mode', 'constantValues']);
    const attributes = [oneOf('mode', mode, PAD_MODES), true];
    if (constantValues !== undefined && mode !== 'constant') {
      throw new TensorError('value', `the mode '${mode}' takes no constantValues`);
    }
    const source = asTensor(x);
    const constant =
      constantValues === undefined ? undefined : asElementsOf(source, constantValues);
    return apply('Pad', [source, asTensor(padWidth, 'int64'), constant], attributes);
  });
}

/** A copy that repeats `x` along each axis. Leading ones lengthen `reps` or the shape to match. */
export function tile(x: TensorLike, reps: IntegersLike): Tensor {
  return call('tile', () => {
    refuseSurplus(arguments, 2);
    return apply('Tile', [asTensor(x), asIntegers('reps', reps)], [true]);
  });
}

/** The options of `triu` and `tril`. */
export interface TriangleOptions {
  /** The last diagonal kept: 0 is the main one, and positive ones lie above it. Default: 0. */
  k?: number;
}

function triangle(x: TensorLike, options: TriangleOptions | undefined, upper: boolean): Tensor {
  const { k = 0 } = readOptions(options, ['k']);
  return apply('Trilu', [asTensor(x), asIntegers('k', k)], [upper]);
}

/** A copy with zeros below a diagonal of the last two axes. */
export function triu(x: TensorLike, options?: TriangleOptions): Tensor {
  refuseAfterOptions('triu', arguments, 2);
  return call('triu', () => triangle(x, options, true));
}

/** A copy with zeros above a diagonal of the last two axes, such as a causal attention mask. */
export function tril(x: TensorLike, options?: TriangleOptions): Tensor {
  refuseAfterOptions('tril', arguments, 2);
  return call('tril', () => triangle(x, options, false));
}
