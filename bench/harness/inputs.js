/** @import { Input, InputSpec } from '../types.js' */

export const ARRAY_TYPES = {
  bool: Uint8Array,
  uint8: Uint8Array,
  int32: Int32Array,
  int64: BigInt64Array,
  float32: Float32Array,
  float64: Float64Array,
};

/** @type {Record<string, [number, number]>} */
const RANGES = { bool: [0, 2], uint8: [0, 256], int32: [-1e5, 1e5] };

/** @param {InputSpec} spec */
export const sizeOf = ({ shape }) => shape.reduce((a, b) => a * b, 1);

/**
 * Random values, the same in every process.
 * @param {InputSpec} spec
 * @param {number} position tells a row's inputs apart
 * @returns {Input}
 */
export function makeInput(spec, position) {
  if (spec.data) return { ...spec, data: spec.data };
  const [min, max] = spec.range ?? RANGES[spec.dtype] ?? [-1, 1];
  const scale = (max - min) / 2 ** 32;
  const data = new ARRAY_TYPES[spec.dtype === 'int64' ? 'int32' : spec.dtype](sizeOf(spec));
  let state = Math.imul(position + 1, 0x9e3779b9);
  for (let i = 0; i < data.length; i++) {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    data[i] = min + (state >>> 0) * scale;
  }
  if (spec.ascending) data.sort();
  return { ...spec, data: spec.dtype === 'int64' ? BigInt64Array.from(data, BigInt) : data };
}
