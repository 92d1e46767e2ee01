// The wasm heap. Any call into the module may grow it, which replaces its buffer. The old one is then
// detached, or, if the heap is shared with threads, just too short: nothing may rely on either.

import { core, maxHeapBytes } from './core.js';

let slotsAreOf: Uint8Array | undefined;
let slots: Float64Array;

/** The whole heap as it is now. */
export function heapBytes(): Uint8Array {
  return core().HEAPU8;
}

/** The same, as doubles. */
export function heapSlots(): Float64Array {
  const bytes = heapBytes();
  if (bytes !== slotsAreOf) slots = new Float64Array((slotsAreOf = bytes).buffer);
  return slots;
}

/** The heap's present buffer. */
export function heap(): ArrayBufferLike {
  return heapSlots().buffer;
}

const WORD_BYTES = 8;
const RELAY_BYTES = 2 ** 14;
let relay: Uint8Array | undefined;

/**
 * `target.set(bytes, at)`, for a target on the heap. V8 copies to shared memory byte by byte unless
 * both sides are aligned alike, so long runs that are not, as a model's weights, go through a relay.
 */
export function copyToHeap(target: Uint8Array, bytes: Uint8Array, at: number): void {
  const phase = (target.byteOffset + at) % WORD_BYTES;
  if (bytes.length < RELAY_BYTES || bytes.byteOffset % WORD_BYTES === phase || !core().workers) {
    target.set(bytes, at);
    return;
  }
  relay ??= new Uint8Array(RELAY_BYTES + WORD_BYTES);
  for (let done = 0; done < bytes.length; done += RELAY_BYTES) {
    const part = bytes.subarray(done, done + RELAY_BYTES);
    relay.set(part, phase);
    target.set(relay.subarray(phase, phase + part.length), at + done);
  }
}

/** What {@link memory} reports. */
export interface MemoryUse {
  /** Tensors not yet disposed. */
  tensors: number;
  /** Bytes of live storage, the weights of graphs included. Views share theirs. */
  bytes: number;
  /** The size of the wasm heap, which never shrinks. */
  heapBytes: number;
}

/** Reports live tensors, live storage and the size of the heap. */
export function memory(): MemoryUse {
  return { tensors: core().liveTensors(), bytes: core().liveBytes(), heapBytes: heap().byteLength };
}

/** What holds the heap, for a user who has run out of it. */
export function memoryReport(): string {
  const [tensors, graphs] = [core().liveTensors(), core().liveGraphs()];
  const counted = (count: number, kind: string): string =>
    `${count} live ${kind}${count === 1 ? '' : 's'}`;
  const holders = `${counted(tensors, 'tensor')} and ${counted(graphs, 'graph')}`;
  const advice =
    tensors + graphs > 0 ? '; dispose them when done, or make them inside scope()' : '';
  const cap = `the heap is capped at ${maxHeapBytes()} bytes`;
  return `${cap}, and ${holders} hold ${core().liveBytes()} bytes${advice}`;
}
