// The two operators behind every elementwise function. Not part of the public API.

import type { BinaryKind, UnaryKind } from '../../base/constants.generated.js';
import { cast } from '../../convert/into-heap.js';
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

/** Whether float16 would make the number infinite, or leave it few bits or none. */
function isBeyondHalf(value: unknown): boolean {
  return typeof value === 'number' && (Math.abs(value) > 65504 || Math.abs(value) < 2 ** -14);
}

/** A product or a quotient. It may fit float16 though the number beside the tensor does not. */
export function scaling(kind: BinaryKind, a: unknown, b: unknown): Tensor {
  const peer = isBeyondHalf(b) ? a : isBeyondHalf(a) ? b : undefined;
  if (peer === undefined || ownDType(peer) !== 'float16') return binary(kind, a, b);
  const wide = cast(asTensor(peer), 'float32');
  return cast(peer === a ? binary(kind, wide, b) : binary(kind, a, wide), 'float16');
}

/** The result is bool whatever the operands, so plain arrays beside integers can stay exact. */
export function comparison(kind: BinaryKind, a: unknown, b: unknown): Tensor {
  const peer = Array.isArray(a) ? b : Array.isArray(b) ? a : undefined;
  return binary(kind, a, b, ownDType(peer)?.includes('int') ? 'float64' : undefined);
}
