/* eslint-disable prefer-rest-params -- see surplus.ts */
import { integers } from '../../base/arguments.js';
import {
  asIntegers,
  asTensor,
  type IntegersLike,
  type TensorLike,
} from '../../convert/operands.js';
import { apply } from '../../tensor/apply.js';
import { call } from '../../runtime/lifetime.js';
import { optional } from '../../runtime/message.js';
import { refuseSurplus } from '../../runtime/surplus.js';
import type { Tensor } from '../../tensor/tensor.js';

/**
 * The same elements in row-major order under another shape, in which one size may be -1. It is a view
 * where the strides allow, else a copy.
 */
export function reshape(x: TensorLike, shape: IntegersLike): Tensor {
  return call('reshape', () => {
    refuseSurplus(arguments, 2);
    return apply('Reshape', [asTensor(x), asIntegers('shape', shape)], [false]);
  });
}

/** A view whose axis `i` is axis `perm[i]` of `x`. Without `perm`, the axes are reversed. */
export function transpose(x: TensorLike, perm?: readonly number[]): Tensor {
  return call('transpose', () => {
    refuseSurplus(arguments, 2);
    const order = perm === undefined ? undefined : integers('perm', perm);
    return apply('Transpose', [asTensor(x)], [optional(order)]);
  });
}

/** A read-only view that repeats `x` to fill `shape`. */
export function broadcastTo(x: TensorLike, shape: IntegersLike): Tensor {
  return call('broadcastTo', () => {
    refuseSurplus(arguments, 2);
    return apply('Expand', [asTensor(x), asIntegers('shape', shape)], [false]);
  });
}

/** The sizes of `x` as an int64 vector. In a graph it carries their names through arithmetic. */
export function shapeOf(x: TensorLike): Tensor {
  return call('shapeOf', () => {
    refuseSurplus(arguments, 1);
    return apply('Shape', [asTensor(x)], [0, Infinity]);
  });
}
