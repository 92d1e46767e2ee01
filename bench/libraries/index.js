export const OURS = 'stridewise';
/** stridewise on two threads, which is reported beside it and never ranked. */
export const THREADED = '2-threads';
export const EAGER = 'eager';
export const PLAIN = 'plain-js';
export const ORT = 'onnxruntime-web';
/** llama.cpp, which only the pipelines run. */
export const WLLAMA = 'wllama';
/** Not a rival: a bare copy of as many bytes as the row moves. */
export const FLOOR = 'copy';

/** Nor this: a bare tile that does as much arithmetic as the row. */
export const TILE = 'tile';
export const LIMITS = [FLOOR, TILE];
/** All that the ratio leaves out. */
export const NO_PEERS = [OURS, THREADED, ...LIMITS];

export const EVERYONE = [
  OURS,
  THREADED,
  ORT,
  'tfjs',
  'numpy-ts',
  'jax-js',
  'transformers.js',
  PLAIN,
];

/** Each module is a `Library`, ready to use once imported. @type {Record<string, string>} */
export const MODULES = {
  [OURS]: './stridewise.js?threads=1',
  [THREADED]: './stridewise.js?threads=2',
  [EAGER]: './stridewise-eager.js',
  [ORT]: '../peers/onnxruntime.js',
  tfjs: '../peers/tfjs.js',
  'numpy-ts': '../peers/numpy-ts.js',
  'jax-js': '../peers/jax.js',
  'transformers.js': '../peers/transformers.js',
  [PLAIN]: './plain.js',
  [FLOOR]: './copy.js',
  [TILE]: './tile.js',
};

/** In the order of a table's columns. */
export const NAMES = [...Object.keys(MODULES), WLLAMA];

/** @type {(name: string) => Promise<import('../types.js').Library>} */
export const importLibrary = (name) => import(MODULES[name]);
