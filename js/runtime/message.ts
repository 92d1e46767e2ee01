// Requests and replies are blocks of doubles on the wasm heap; bindings/message.h is the other end.
// No user code may run from `begin` until the reply has been read, since it could start another call.

import { ERROR_CODES } from '../base/constants.generated.js';
import { show, TensorError } from '../base/errors.js';
import { MAX_STRING_LENGTH } from '../base/limits.js';
import { core, type Command } from './core.js';
import { heapBytes, heapSlots } from './heap.js';
import { decodeText } from './text.js';

/** Values written one after another with no count, as the fields of a C++ struct are. */
export class Fields {
  constructor(readonly values: readonly Attribute[]) {}
}

/** What `MessageReader` in src/ops/core/message_reader.h reads. An enum is its index; an array is a list. */
export type Attribute = number | boolean | string | Fields | readonly Attribute[];

/** The place of an operator in the registry, then its attributes. operators.generated.ts makes them. */
export type Operator = readonly Attribute[];

/** A C++ struct. */
export function fields(...values: Attribute[]): Fields {
  return new Fields(values);
}

/** A `std::optional`. */
export function optional(value: Attribute | undefined): Attribute {
  return value === undefined ? 0 : fields(1, value);
}

let slots: Float64Array;
let requestStart = 0;
let requestEnd = 0;
let cursor = 0;

function makeRoom(count: number): void {
  const written = cursor - requestStart;
  const capacity = Math.max(2 * (written + count), 256);
  const address = core().growRequest(capacity);
  if (address === 0) throw new TensorError('memory', 'out of memory');
  requestStart = address / 8;
  requestEnd = requestStart + capacity;
  cursor = requestStart + written;
  slots = heapSlots();
}

export function begin(): void {
  slots = heapSlots();
  cursor = requestStart;
}

export function writeNumber(value: number): void {
  if (cursor === requestEnd) makeRoom(1);
  slots[cursor++] = value;
}

function writeString(value: string): void {
  if (value.length > MAX_STRING_LENGTH) {
    const limit = `the limit of ${String(MAX_STRING_LENGTH)} characters`;
    throw new TensorError('memory', `${show(value)} is past ${limit}`);
  }
  // Emscripten ends the text with a zero.
  const room = 3 * value.length + 1;
  const mostSlots = 1 + Math.ceil(room / 8);
  if (cursor + mostSlots > requestEnd) makeRoom(mostSlots);
  const written = core().stringToUTF8Array(value, heapBytes(), 8 * (cursor + 1), room);
  slots[cursor] = written;
  cursor += 1 + Math.ceil(written / 8);
}

export function writeAll(values: readonly Attribute[]): void {
  for (const value of values) {
    if (typeof value === 'string') {
      writeString(value);
    } else if (typeof value !== 'object') {
      writeNumber(Number(value));
    } else if (value instanceof Fields) {
      writeAll(value.values);
    } else {
      writeNumber(value.length);
      writeAll(value);
    }
  }
}

/** Runs the command on what was written. Throws its error, or leaves the reply to be read. */
export function send(command: Command): void {
  cursor = command(cursor - requestStart) / 8;
  slots = heapSlots();
  const status = readNumber();
  if (status !== 0) throw new TensorError(ERROR_CODES[status - 1], readString());
}

/** `begin`, `writeAll` and `send` in one. */
export function request(command: Command, ...values: Attribute[]): void {
  begin();
  writeAll(values);
  send(command);
}

export function readNumber(): number {
  return slots[cursor++];
}

export function readString(): string {
  const length = readNumber();
  const value = decodeText(heapBytes().subarray(8 * cursor, 8 * cursor + length));
  cursor += Math.ceil(length / 8);
  return value;
}

export function readList<T>(readEntry: () => T): T[] {
  const list: T[] = [];
  for (let left = readNumber(); left > 0; left--) list.push(readEntry());
  return list;
}
