// Files that C++ reads by range, straight into its tensors: see bindings/formats.cpp.

import { refuse } from '../base/arguments.js';
import { tagOf, TensorError } from '../base/errors.js';
import type { Source } from '../base/source.js';
import { arrayTag, bytesOf, bytesOfBuffer, type TypedArray } from '../base/typed-array.js';
import { followed } from '../convert/lent-views.js';
import { core } from '../runtime/core.js';
import { copyToHeap, heap } from '../runtime/heap.js';
import { decodeText } from '../runtime/text.js';

/** The bytes of a buffer or a view of one, from any realm; `undefined` for anything else. */
export function asBytes(value: unknown): Uint8Array | undefined {
  if (!ArrayBuffer.isView(value) && !tagOf(value).endsWith('ArrayBuffer')) return undefined;
  const bytes = arrayTag(value)
    ? bytesOf(followed(value as TypedArray))
    : bytesOfBuffer(value as never);
  // The heap may grow, or the tensor of a `view()` go, before the file has been read.
  return bytes.buffer === heap() ? bytes.slice() : bytes;
}

/** A file that is in memory in pieces. Joining them would need its size again. */
export function sourceOfChunks(chunks: readonly Uint8Array[]): Source {
  const starts = [0];
  for (const chunk of chunks) starts.push(starts[starts.length - 1] + chunk.length);
  let current = 0;
  return {
    size: starts[chunks.length],
    read(offset, target) {
      for (let done = 0; done < target.length;) {
        const position = offset + done;
        while (starts[current] > position) current--;
        while (starts[current + 1] <= position) current++;
        const from = position - starts[current];
        const part = chunks[current].subarray(from, from + target.length - done);
        if (part.length === 0)
          throw new TensorError('value', 'the buffer shrank while it was read');
        copyToHeap(target, part, done);
        done += part.length;
      }
    },
  };
}

/** An argument that holds a whole file. */
export function fileBytes(file: unknown): Uint8Array {
  return asBytes(file) ?? refuse('the file', 'an ArrayBuffer or a typed array', file);
}

/** Lets the commands that `body` sends read the files that `open` gives for each name. */
export function readingFiles<T>(open: (name: string) => Source, body: () => T): T {
  const sources = new Map<string, Source>();
  const failures: unknown[] = [];
  // Nothing may be thrown through wasm frames, whose stack would not be restored.
  const attempt = (address: number, length: number, use: (source: Source) => number): number => {
    try {
      const name = decodeText(new Uint8Array(heap(), address, length));
      const source = sources.get(name) ?? open(name);
      sources.set(name, source);
      return use(source);
    } catch (error) {
      failures.push(error);
      return -1;
    }
  };
  core().files = {
    size: (name, length) => attempt(name, length, (source) => source.size),
    read: (name, length, offset, out, count) =>
      attempt(name, length, (source) => {
        source.read(offset, new Uint8Array(heap(), out, count));
        return count;
      }),
  };
  try {
    return body();
  } catch (error) {
    throw failures.length > 0 ? failures[0] : error;
  } finally {
    core().files = undefined;
  }
}
