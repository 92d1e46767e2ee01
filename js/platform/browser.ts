// What '#platform' means in browsers and workers. node.ts has the same exports.
import type * as node from './node.js';

/** Bundlers recognise this exact expression, and copy the file that it names. */
export const defaultWasmUrl: typeof node.defaultWasmUrl = () =>
  new URL('./stridewise.wasm', import.meta.url);

export const readLocalFile: typeof node.readLocalFile = () => undefined;

export const openLocalFile: typeof node.openLocalFile = () => undefined;
