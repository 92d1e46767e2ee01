// Elementwise functions that are several operators. A graph fuses them.

import { boolean, number, readOptions } from '../../base/arguments.js';
import { BinaryKind } from '../../base/constants.generated.js';
import { cast } from '../../convert/into-heap.js';
import {
  asOperand,
  asTensor,
  numbersAmong,
  ownDType,
  type TensorLike,
} from '../../convert/operands.js';
import type { Promoted } from '../../convert/result-types.js';
import type { Tensor } from '../../tensor/tensor.js';
import { withDType } from '../core/operands.js';
import { abs, add, divide, multiply, remainder, round, subtract } from './arithmetic.js';
import { binary } from './kinds.js';
import {
  equal,
  isinf,
  isnan,
  lessEqual,
  logicalAnd,
  logicalNot,
  logicalOr,
  notEqual,
} from './logic.js';
import { where } from './select.js';

/** Python's `a // b`, broadcast. An integer divided by zero gives 0. */
export function floorDivide<X extends TensorLike, Y extends TensorLike>(
  a: X,
  b: Y,
): Promoted<X, Y> {
  const numbers = numbersAmong([a, b]);
  let [x, y] = [asOperand(a, numbers), asOperand(b, numbers)];
  const rest = binary(BinaryKind.FMod, x, y);
  // The two remainders differ exactly where truncating rounded the quotient up.
  const wasRoundedUp = notEqual(rest, remainder(x, y));
  const { dtype } = rest;
  if (!dtype.startsWith('float')) return subtract(binary(BinaryKind.TruncDiv, x, y), wasRoundedUp);

  // Flooring the quotient would give 10 for 1 // 0.1, whose remainder is not 0.
  if (dtype === 'float16')
    [x, y] = [x, y].map((each) => cast(cast(asTensor(each), dtype), 'float32'));
  const whole = round(subtract(divide(subtract(x, rest), y), wasRoundedUp));
  const quotient = divide(x, y);
  const signed = where(equal(whole, 0), multiply(quotient, 0), whole);
  return withDType(where(equal(y, 0), quotient, signed), dtype);
}

/** The options of `isclose` and `allclose`. */
export interface CloseOptions {
  /** The difference allowed, relative to the magnitude of `b`. Default: 1e-5. */
  rtol?: number;
  /** What is allowed besides. Default: 1e-8. */
  atol?: number;
  /** Whether NaN is close to NaN. Default: false. */
  equalNan?: boolean;
}

/** Whether `abs(a - b) <= atol + rtol * abs(b)`, broadcast. An infinity is close only to itself. */
export function isclose(a: TensorLike, b: TensorLike, options?: CloseOptions): Tensor<'bool'> {
  const {
    rtol = 1e-5,
    atol = 1e-8,
    equalNan = false,
  } = readOptions(options, ['rtol', 'atol', 'equalNan']);
  // Plain numbers are rounded as the floats beside them were.
  const numbers = [a, b].map(ownDType).find((dtype) => dtype?.startsWith('float')) ?? 'float64';
  const [x, y] = [a, b].map((each) => withDType(asTensor(each, numbers), 'float64'));
  const allowed = add(multiply(abs(y), number('rtol', rtol)), number('atol', atol));
  const near = logicalAnd(lessEqual(abs(subtract(x, y)), allowed), logicalNot(isinf(y)));
  const close = logicalOr(near, equal(x, y));
  return boolean('equalNan', equalNan) ? logicalOr(close, logicalAnd(isnan(x), isnan(y))) : close;
}
