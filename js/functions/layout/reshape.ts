import { integers } from '../../base/arguments.js';
import { cast } from '../../convert/into-heap.js';
import {
  asIntegers,
  asTensor,
  flattened,
  type IntegersLike,
  type TensorLike,
} from '../../convert/operands.js';
import type { Like } from '../../convert/result-types.js';
import * as ops from '../../runtime/operators.generated.js';
import { apply } from '../../tensor/apply.js';
import type { Tensor } from '../../tensor/tensor.js';

/**
 * The same elements in row-major order under another shape, in which one size may be -1. It is a view
 * where the strides allow, else a copy.
 */
export function reshape<X extends TensorLike>(x: X, shape: IntegersLike): Like<X> {
  return apply(ops.Reshape({}), [asTensor(x), asIntegers('shape', shape)]);
}

/** A view whose axis `i` is axis `perm[i]` of `x`. Without `perm`, the axes are reversed. */
export function transpose<X extends TensorLike>(x: X, perm?: readonly number[]): Like<X> {
  const order = perm === undefined ? undefined : integers('perm', perm);
  return apply(ops.Transpose({ perm: order }), [asTensor(x)]);
}

/** A read-only view that repeats `x` to fill `shape`. */
export function broadcastTo<X extends TensorLike>(x: X, shape: IntegersLike): Like<X> {
  return apply(ops.Expand({}), [asTensor(x), asIntegers('shape', shape)]);
}

/** The sizes of `x` as an int64 vector. In a graph it carries their names through arithmetic. */
export function shapeOf(x: TensorLike): Tensor<'int64'> {
  return apply(ops.ShapeOf({}), [asTensor(x)]);
}

/** A copy of the elements as a vector, in row-major order. `reshape(-1)` gives a view where it can. */
export function flatten<X extends TensorLike>(x: X): Like<X> {
  return flattened(cast(asTensor(x)));
}
