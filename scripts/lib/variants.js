// The forms that init gives the wasm file, as flags that make a Node process choose each.

/** Node 20 has relaxed SIMD only behind a flag. */
export const RELAXED_SIMD_FLAGS =
  parseInt(process.versions.node) < 22 ? ['--experimental-wasm-relaxed-simd'] : [];

/** @type {(code: string) => string} */
const preload = (code) => `--import=data:text/javascript,${encodeURIComponent(code)}`;

/** @type {(count: number) => string} */
const processors = (count) =>
  preload(`import os from 'node:os'; os.availableParallelism = () => ${count};`);

/** Refuses the probe that holds f32x4.relaxed_madd. */
const WITHOUT_RELAXED_SIMD = preload(`
  const { validate } = WebAssembly;
  WebAssembly.validate = (bytes) => !String(bytes).includes('253,133,2') && validate(bytes);`);

export const VARIANTS = {
  plain: [processors(1), WITHOUT_RELAXED_SIMD],
  threads: [processors(3), WITHOUT_RELAXED_SIMD],
  relaxed: [processors(1), ...RELAXED_SIMD_FLAGS],
  'relaxed-threads': [processors(3), ...RELAXED_SIMD_FLAGS],
};
