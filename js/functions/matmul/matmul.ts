import { asTensors, type TensorLike } from '../../convert/operands.js';
import type { Promoted } from '../../convert/result-types.js';
import * as ops from '../../runtime/operators.generated.js';
import { apply } from '../../tensor/apply.js';

/**
 * The matrix product of the last two axes; the others broadcast. A vector counts as a row on the left
 * and a column on the right, and that axis is dropped from the result. A transposed view needs no copy.
 * float16 accumulates in float32, and integers wrap.
 */
export function matmul<X extends TensorLike, Y extends TensorLike>(a: X, b: Y): Promoted<X, Y> {
  return apply(ops.MatMul(), asTensors([a, b]));
}
