// The copy floor: memory.copy inside a wasm heap, reading and writing `bytes` in all.

/** @type {import('../types.js').Library['prepare']} */
export function prepare({ params: { bytes } }) {
  const half = Math.ceil(bytes / 128) * 64;
  const memory = new WebAssembly.Memory({ initial: Math.ceil((2 * half) / 65536) });
  // Untouched pages would all be one shared page of zeros.
  const heap = new Uint8Array(memory.buffer).fill(1);
  return { run: () => heap.copyWithin(half, 0, half), read: () => [] };
}
