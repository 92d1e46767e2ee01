// What a browser downloads: the one measure behind the budget, the manual and the demo's footer.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { root } from './run.js';

export const [WASM, SCRIPT] = ['dist/stridewise.wasm', 'dist/browser.js'];

/** @param {string} path */
const read = (path) => readFileSync(join(root, path));

/** @param {string} path */
export const gzippedBytes = (path) => gzipSync(read(path), { level: 9 }).length;

export const downloadBytes = () => gzippedBytes(WASM) + gzippedBytes(SCRIPT);

/** As in `430 kB`. */
export const downloadSize = () => `${Math.round(downloadBytes() / 1000)} kB`;

/** A development build keeps its functions' names. */
export const isReleaseBuild = () =>
  existsSync(join(root, WASM)) &&
  WebAssembly.Module.customSections(new WebAssembly.Module(read(WASM)), 'name').length === 0;
