// What '#platform' means in Node. browser.ts has the same exports.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { OpenedFile } from '../formats/download.js';
import { openPath } from './local-file.js';

/** Where the package's own wasm file is. */
export function defaultWasmUrl(): URL {
  return pathToFileURL(join(__dirname, 'stridewise.wasm'));
}

function localPath(location: string | URL): string | undefined {
  const text = String(location);
  if (text.startsWith('file:')) return fileURLToPath(text);
  return /^(https?|data|blob):/i.test(text) ? undefined : text;
}

/** Reads a path or a `file:` URL. Any other location is left for `fetch`. */
export function readLocalFile(location: string | URL): Promise<Uint8Array> | undefined {
  const path = localPath(location);
  return path === undefined ? undefined : readFile(path);
}

/** The same, for a file that is to be read by range. */
export function openLocalFile(location: string | URL): OpenedFile | undefined {
  const path = localPath(location);
  return path === undefined ? undefined : openPath(path);
}
