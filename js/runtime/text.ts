// UTF-8 by Emscripten's own routines. An AudioWorklet has no TextDecoder, and a browser's refuses
// shared memory.

import { core } from './core.js';

export function encodeText(text: string): Uint8Array {
  // Emscripten ends the text with a zero.
  const bytes = new Uint8Array(core().lengthBytesUTF8(text) + 1);
  return bytes.subarray(0, core().stringToUTF8Array(text, bytes, 0, bytes.length));
}

export function decodeText(bytes: Uint8Array): string {
  // Emscripten stops at a zero, which a name may hold.
  const parts: string[] = [];
  let start = 0;
  do {
    parts.push(core().UTF8ArrayToString(bytes, start, bytes.length - start));
    start = bytes.indexOf(0, start) + 1;
  } while (start > 0);
  return parts.join('\0');
}
