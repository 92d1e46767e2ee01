// The two operators behind every elementwise function. Not part of the public API.

import type { BinaryKind, UnaryKind } from '../../base/constants.generated.js';
import { asOperand, asTensor, numbersAmong, ownDType } from '../../convert/operands.js';
import * as ops from '../../runtime/operators.generated.js';
import { apply } from '../../tensor/apply.js';
import type { Tensor } from '../../tensor/tensor.js';

export function unary(kind: UnaryKind, x: unknown): Tensor {
  return apply(ops.Unary({ kind }), [asTensor(x)]);
}

export function binary(
  kind: BinaryKind,
  a: unknown,
  b: unknown,
  numbers = numbersAmong([a, b]),
): Tensor {
  return apply(ops.Binary({ kind }), [asOperand(a, numbers), asOperand(b, numbers)]);
}

/** The result is bool whatever the operands, so plain arrays beside integers can stay exact. */
export function comparison(kind: BinaryKind, a: unknown, b: unknown): Tensor {
  const peer = Array.isArray(a) ? b : Array.isArray(b) ? a : undefined;
  return binary(kind, a, b, ownDType(peer)?.includes('int') ? 'float64' : undefined);
}
