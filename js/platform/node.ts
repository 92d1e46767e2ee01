// What '#platform' means in Node. browser.ts has the same exports.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

/** Where the package's own wasm file is. */
export function defaultWasmUrl(): URL {
  return pathToFileURL(join(__dirname, 'stridewise.wasm'));
}

/** Reads a path or a `file:` URL. Any other location is left for `fetch`. */
export function readLocalFile(location: string | URL): Promise<Uint8Array> | undefined {
  const text = String(location);
  if (text.startsWith('file:')) return readFile(new URL(text));
  return /^(https?|data|blob):/i.test(text) ? undefined : readFile(text);
}
