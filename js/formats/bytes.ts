// What the binary formats share.

import { record } from '../base/arguments.js';
import { show, TensorError } from '../base/errors.js';
import { newArray } from '../convert/elements.js';
import { asTensor } from '../convert/operands.js';
import { about } from '../runtime/call.js';
import { core, maxHeapBytes } from '../runtime/core.js';
import type { Tensor } from '../tensor/tensor.js';

/** A little-endian integer. Bytes outside the array count as zeros. */
export function readUint(bytes: Uint8Array, offset: number, width: number): number {
  let value = 0;
  for (let i = width - 1; i >= 0; i--) value = 256 * value + (bytes[offset + i] ?? 0);
  return value;
}

/** Little-endian integers of one width. */
export function uints(width: number, ...values: number[]): Uint8Array {
  const byteAt = (_: number, i: number): number =>
    values[Math.floor(i / width)] / 256 ** (i % width);
  return new Uint8Array(width * values.length).map(byteAt);
}

export function joinBytes(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const size = parts.reduce((sum, { length }) => sum + length, 0);
  const joined = newArray('uint8', size) as Uint8Array<ArrayBuffer>;
  let offset = 0;
  for (const part of parts) {
    joined.set(part, offset);
    offset += part.length;
  }
  return joined;
}

export interface NamedRange {
  name: string;
  start: number;
  end: number;
}

/** Throws unless the ranges lie apart, and within `size` bytes. A file cannot then multiply itself. */
export function checkRanges(ranges: readonly NamedRange[], size: number): void {
  let last: NamedRange | undefined;
  for (const range of [...ranges].sort((a, b) => a.start - b.start)) {
    const { name, start, end } = range;
    if (end > size) {
      throw new TensorError(
        'value',
        `the file is truncated: ${show(name)} lacks ${end - size} bytes`,
      );
    }
    if (start === end) continue;
    if (last && start < last.end) {
      throw new TensorError('value', `${show(last.name)} and ${show(name)} overlap in the file`);
    }
    last = range;
  }
}

/** Throws at once if what a file declares could never fit. */
export function checkFitsHeap(bytes: number): void {
  if (bytes <= maxHeapBytes() - core().liveBytes()) return;
  throw new TensorError('memory', `out of memory: the file's tensors take ${bytes} bytes`);
}

/** An object of tensors by name, as an argument. */
export function namedTensors(tensors: unknown): [string, Tensor][] {
  return Object.entries(record('the tensors', tensors)).map(([name, value]) => [
    name,
    about('tensor', name, () => asTensor(value)),
  ]);
}
