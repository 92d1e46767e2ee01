/* eslint-disable prefer-rest-params -- see surplus.ts */
import { cast } from '../../convert/into-heap.js';
import { asOperand, asTensor, type TensorLike } from '../../convert/operands.js';
import { isTracing } from '../../tensor/open-trace.js';
import { apply, applyAll } from '../../tensor/apply.js';
import { call } from '../../runtime/lifetime.js';
import { refuseSurplus } from '../../runtime/surplus.js';
import type { Tensor } from '../../tensor/tensor.js';

/**
 * The strict choice of `x` where `cond` is true and `y` elsewhere, with their bits unchanged. `cond`
 * is bool, `x` and `y` have one dtype, and all three have one shape.
 */
export function select(cond: TensorLike, x: TensorLike, y: TensorLike): Tensor {
  return call('select', () => {
    refuseSurplus(arguments, 3);
    return apply('Select', [asTensor(cond), asOperand(x), asOperand(y)]);
  });
}

/** `x` where `cond` is not zero, and `y` elsewhere. All three broadcast; `x` and `y` are promoted. */
export function where(cond: TensorLike, x: TensorLike, y: TensorLike): Tensor {
  return call('where', () => {
    refuseSurplus(arguments, 3);
    const flags = asTensor(cond);
    const sides = [asOperand(x), asOperand(y)];
    // A numeric condition would lend its dtype to a weak scalar, and `withInputs` can make it one.
    const lends =
      sides.some((side) => typeof side !== 'object') && (isTracing() || flags.dtype !== 'bool');
    return apply('Where', [lends ? cast(flags, 'bool') : flags, ...sides]);
  });
}

/**
 * The coordinates of the elements that are not zero, in row-major order: one int32 vector for each
 * axis, so that `x.at(...nonzero(x))` gives those elements.
 */
export function nonzero(x: TensorLike): Tensor[] {
  return call('nonzero', () => {
    refuseSurplus(arguments, 1);
    return applyAll('NonZero', [asTensor(x)], [true]);
  });
}
