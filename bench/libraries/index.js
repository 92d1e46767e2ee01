export const OURS = 'stridewise';
export const EAGER = 'eager';
export const PLAIN = 'plain-js';
export const ORT = 'onnxruntime-web';
/** llama.cpp, which only the pipelines run. */
export const WLLAMA = 'wllama';
/** Not a rival: a bare copy of as many bytes as the row moves. */
export const FLOOR = 'copy';

export const EVERYONE = [OURS, ORT, 'tfjs', 'numpy-ts', 'jax-js', 'transformers.js', PLAIN];

/** Each module is a `Library`, ready to use once imported. @type {Record<string, string>} */
export const MODULES = {
  [OURS]: './stridewise.js',
  [EAGER]: './stridewise-eager.js',
  [ORT]: '../peers/onnxruntime.js',
  tfjs: '../peers/tfjs.js',
  'numpy-ts': '../peers/numpy-ts.js',
  'jax-js': '../peers/jax.js',
  'transformers.js': '../peers/transformers.js',
  [PLAIN]: './plain.js',
  [FLOOR]: './copy.js',
};

/** In the order of a table's columns. */
export const NAMES = [...Object.keys(MODULES), WLLAMA];

/** @type {(name: string) => Promise<import('../types.js').Library>} */
export const importLibrary = (name) => import(MODULES[name]);
