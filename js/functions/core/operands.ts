// What composed functions share. Each takes symbolic values. Not part of the public API.

import { integer, refuse } from '../../base/arguments.js';
import { BinaryKind, MAX_ELEMENTS, Reduction } from '../../base/constants.generated.js';
import type { DType } from '../../base/dtypes.js';
import { TensorError } from '../../base/errors.js';
import { elementAt } from '../../convert/from-heap.js';
import { cast } from '../../convert/into-heap.js';
import { asIntegers, asTensor } from '../../convert/operands.js';
import * as ops from '../../runtime/operators.generated.js';
import { apply } from '../../tensor/apply.js';
import { isTracing } from '../../tensor/open-trace.js';
import type { Tensor } from '../../tensor/tensor.js';

/** The axis, counted from the start. */
export function axisIn(x: Tensor, axis: unknown, rank = x.ndim): number {
  const given = integer('axis', axis);
  if (given >= -rank && given < rank) return given < 0 ? given + rank : given;
  throw new TensorError('shape', `axis ${given} is out of range for rank ${rank}`);
}

/** The sizes of axes `[start, end)`, as an int64 vector. */
export function sizesOf(x: Tensor, start?: number, end?: number): Tensor {
  return apply(ops.ShapeOf({ start, end }), [x]);
}

/** The size of one axis, as an int64 vector of one element. */
export function sizeAlong(x: Tensor, axis: number): Tensor {
  return sizesOf(x, axis, axis + 1 || undefined);
}

/** A view of `start:stop` along an axis. */
export function sliced(
  x: Tensor,
  axis: number,
  start: Tensor | number,
  stop: Tensor | number = MAX_ELEMENTS,
): Tensor {
  const bounds = [start, stop, axis].map((bound) => asIntegers('a bound', bound));
  return apply(ops.Slice(), [x, ...bounds]);
}

/** The quotient of a size, rounded down. */
export function sizeOver(size: Tensor, divisor: number): Tensor {
  return apply(ops.Binary({ kind: BinaryKind.TruncDiv }), [size, divisor]);
}

/** `x` itself if it has that dtype. */
export function withDType(x: Tensor, dtype: DType): Tensor {
  return x.dtype === dtype ? x : cast(x, dtype);
}

/** Integers and bools become float32. */
export function asFloats(value: unknown): Tensor {
  const x = asTensor(value);
  return x.dtype.startsWith('float') ? x : cast(x, 'float32');
}

/** An int64 copy of integers that must not be negative. */
export function asCounts(role: string, value: unknown): Tensor {
  const given = asTensor(value, 'int64');
  if (given.dtype.startsWith('float')) {
    throw new TensorError('dtype', `${role} must be integers, not ${given.dtype}`);
  }
  const counts = cast(given, 'int64');
  const least = apply(ops.Reduce({ reduction: Reduction.Min }), [counts]);
  if (!isTracing()) {
    const lowest = elementAt(least, 0) as bigint;
    return lowest < 0 ? refuse(role, 'at least 0', Number(lowest)) : counts;
  }
  // In a graph a negative one fails the run, as a position past the only zero.
  const position = cast(apply(ops.Binary({ kind: BinaryKind.Less }), [least, 0]), 'int32');
  const zero = apply(ops.Gather({}), [asTensor([0n]), position]);
  return apply(ops.Binary({ kind: BinaryKind.Add }), [counts, zero]);
}

/** The widths for `pad` that lengthen only the last axis. */
export function atEndsOfLast(x: Tensor, before: number, after: number): number[][] {
  const last = axisIn(x, -1);
  return x.shape.map((_, axis) => (axis === last ? [before, after] : [0, 0]));
}
