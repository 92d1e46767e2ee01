import { refuse } from '../../base/arguments.js';
import { asTensors, flattened, type TensorLike } from '../../convert/operands.js';
import type { Like, Promoted } from '../../convert/result-types.js';
import * as ops from '../../runtime/operators.generated.js';
import { apply } from '../../tensor/apply.js';
import { multiply } from '../elementwise/arithmetic.js';
import { expandDims, squeeze } from '../layout/arrange.js';

/**
 * The matrix product of the last two axes; the others broadcast. A vector counts as a row on the left
 * and a column on the right, and that axis is dropped from the result. A transposed view needs no copy.
 * float16 accumulates in float32, and integers wrap.
 */
export function matmul<X extends TensorLike, Y extends TensorLike>(a: X, b: Y): Promoted<X, Y> {
  return apply(ops.MatMul(), asTensors([a, b]));
}

/** Sums products by Einstein's notation, as in `einsum('bij,bjk->bik', a, b)`. */
export function einsum<List extends TensorLike[]>(
  equation: string,
  ...operands: List
): Like<List[number]> {
  if (typeof equation !== 'string') refuse('the equation', 'a string', equation);
  return apply(ops.Einsum({ equation }), asTensors(operands));
}

/** NumPy's `dot`: sums over the last axis of `a` and the last but one of `b`, or its only one. A scalar multiplies. */
export function dot<X extends TensorLike, Y extends TensorLike>(a: X, b: Y): Promoted<X, Y> {
  if (typeof a !== 'object' || typeof b !== 'object') return multiply(a, b);
  const [x, y] = asTensors([a, b]);
  if (x.ndim === 0 || y.ndim === 0) return multiply(x, y);
  if (y.ndim <= 2) return matmul(x, y);
  // Each row of `a` meets each matrix of `b`.
  const units = Array.from({ length: y.ndim - 1 }, (_, i) => x.ndim - 1 + i);
  return squeeze(matmul(expandDims(x, units), y), -2);
}

/** The product of each element of `a` with each of `b`, as a matrix. Both are flattened. */
export function outer<X extends TensorLike, Y extends TensorLike>(a: X, b: Y): Promoted<X, Y> {
  const [column, row] = asTensors([a, b]).map(flattened);
  return multiply(expandDims(column, 1), row);
}
