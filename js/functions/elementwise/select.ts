import { cast } from '../../convert/into-heap.js';
import { asOperand, asTensor, numbersAmong, type TensorLike } from '../../convert/operands.js';
import type { Promoted } from '../../convert/result-types.js';
import * as ops from '../../runtime/operators.generated.js';
import { apply } from '../../tensor/apply.js';
import { isTracing } from '../../tensor/open-trace.js';

/**
 * The strict choice of `x` where `cond` is true and `y` elsewhere, with their bits unchanged. `cond`
 * is bool, `x` and `y` have one dtype, and all three have one shape.
 */
export function select<Y extends TensorLike, Z extends TensorLike>(
  cond: TensorLike,
  x: Y,
  y: Z,
): Promoted<Y, Z> {
  return apply(ops.Select(), [asTensor(cond), asOperand(x), asOperand(y)]);
}

/** `x` where `cond` is not zero, and `y` elsewhere. All three broadcast; `x` and `y` are promoted. */
export function where<Y extends TensorLike, Z extends TensorLike>(
  cond: TensorLike,
  x: Y,
  y: Z,
): Promoted<Y, Z> {
  const flags = asTensor(cond);
  const numbers = numbersAmong([x, y]);
  const sides = [asOperand(x, numbers), asOperand(y, numbers)];
  // A numeric condition would lend its dtype to a weak scalar, and `withInputs` can make it one.
  const lends =
    sides.some((side) => typeof side !== 'object') && (isTracing() || flags.dtype !== 'bool');
  return apply(ops.Where(), [lends ? cast(flags, 'bool') : flags, ...sides]);
}
