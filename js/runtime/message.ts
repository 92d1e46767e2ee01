// Requests and replies are blocks of doubles on the wasm heap; bindings/message.h is the other end.
// No user code may run from `begin` until the reply has been read, since it could start another call.

import { ERROR_CODES, show, TensorError } from '../base/errors.js';
import { MAX_STRING_LENGTH } from '../base/limits.js';
import { core, heap, type Command } from './core.js';

/** Values written one after another with no count, as the fields of a C++ struct are. */
export class Fields {
  constructor(readonly values: readonly Attribute[]) {}
}

/** What `MessageReader` in src/ops/core/attributes.h reads. An enum is its index; an array is a list. */
export type Attribute = number | boolean | string | Fields | readonly Attribute[];

/** A C++ struct. */
export function fields(...values: Attribute[]): Fields {
  return new Fields(values);
}

/** A `std::optional`. */
export function optional(value: Attribute | undefined): Fields {
  return value === undefined ? fields(0) : fields(1, value);
}

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

let slots = new Float64Array(0);
let requestStart = 0;
let requestEnd = 0;
let cursor = 0;

/** Growing the heap detaches the old buffer, which empties views of it. */
function refreshSlots(): void {
  if (slots.length === 0) slots = new Float64Array(heap());
}

/** The whole heap, as of the last reply. Taking it costs nothing, and works before `init`. */
export function lastSeenHeap(): Float64Array {
  return slots;
}

function outOfMemory(message: string): TensorError {
  const advice = 'dispose tensors when done, or make them inside scope()';
  return new TensorError(
    'memory',
    `${message} (${String(core().liveTensors())} live tensors; ${advice})`,
  );
}

function makeRoom(count: number): void {
  const written = cursor - requestStart;
  const capacity = Math.max(2 * (written + count), 256);
  const address = core().growRequest(capacity);
  if (address === 0) throw outOfMemory('out of memory');
  requestStart = address / 8;
  requestEnd = requestStart + capacity;
  cursor = requestStart + written;
  refreshSlots();
}

export function begin(): void {
  refreshSlots();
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
  const mostBytes = 3 * value.length;
  const mostSlots = 1 + Math.ceil(mostBytes / 8);
  if (cursor + mostSlots > requestEnd) makeRoom(mostSlots);
  const target = new Uint8Array(slots.buffer, 8 * (cursor + 1), mostBytes);
  const { written } = encoder.encodeInto(value, target);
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
  refreshSlots();
  const status = readNumber();
  if (status === 0) return;
  const [code, message] = [ERROR_CODES[status - 1], readString()];
  if (code === 'memory' && message.includes('out of memory')) throw outOfMemory(message);
  throw new TensorError(code, message);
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
  const value = decoder.decode(new Uint8Array(slots.buffer, 8 * cursor, length));
  cursor += Math.ceil(length / 8);
  return value;
}

export function readList<T>(readEntry: () => T): T[] {
  const list: T[] = [];
  for (let left = readNumber(); left > 0; left--) list.push(readEntry());
  return list;
}
