// An engine rejects a whole module for one instruction that it lacks. So the wasm file holds only
// what all engines run, and starts with the edits that turn on relaxed SIMD and shared memory.
// scripts/wasm/publish.js writes them.

/** `bytes` go at several places, each a gap after the one before. */
type Patch = { bytes: number[]; gaps: number[] }[];

/** Positions count from the end of the section that holds this, as JSON. */
interface Variants {
  relaxed: Patch;
  shared: Patch;
  data: { address: number; begin: number; end: number };
}

/** The file's header, the section's id, and its size in three bytes. */
const SECTION_START = 12;
const SECTION_NAME = '\x08variants';

export interface Variant {
  relaxed: boolean;
  /** If set, the module is made for this memory, and its data is written there. */
  sharedMemory?: WebAssembly.Memory;
}

/** Edits the file in place, and tells what it now is. A file without the section stays plain. */
export function applyVariant(file: Uint8Array, wanted: Variant): Variant {
  // It is ASCII, and an AudioWorklet has no TextDecoder.
  const text = (begin: number, end: number) =>
    Array.from(file.subarray(begin, end), (code) => String.fromCharCode(code)).join('');
  const nameEnd = SECTION_START + SECTION_NAME.length;
  const end = SECTION_START + ((file[9] & 127) | ((file[10] & 127) << 7) | (file[11] << 14));
  if (text(SECTION_START, nameEnd) !== SECTION_NAME || end > file.length) return { relaxed: false };

  const { relaxed, shared, data } = JSON.parse(text(nameEnd, end)) as Variants;
  const rest = file.subarray(end);
  // Compiling says what is wrong with a file that was cut short.
  if (rest.length < data.end) return { relaxed: false };
  const apply = (patch: Patch): void => {
    for (const { bytes, gaps } of patch) {
      let at = 0;
      for (const gap of gaps) rest.set(bytes, (at += gap));
    }
  };
  if (wanted.relaxed) apply(relaxed);
  if (wanted.sharedMemory) {
    apply(shared);
    new Uint8Array(wanted.sharedMemory.buffer).set(
      rest.subarray(data.begin, data.end),
      data.address,
    );
  }
  return wanted;
}
