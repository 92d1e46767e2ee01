// Results are compared across processes, so each is first reduced to something small to which
// every element contributes.
/** @import { Fingerprint } from '../types.js' */

/** A prime, so that folding lines up with no axis. Shorter results are compared whole. */
const FOLD = 65521;

/** Depends on the values and their order, and not on the dtype. @param {ArrayLike<number | bigint>} values */
function hash(values) {
  const number = new Float64Array(1);
  const words = new Int32Array(number.buffer);
  let state = 0;
  for (let i = 0; i < values.length; i++) {
    number[0] = Number(values[i]);
    state = Math.imul(state ^ words[0], 0x01000193) ^ words[1];
    state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 1;
  }
  return state;
}

/** @param {ArrayLike<number | bigint>} values */
function fold(values) {
  const sums = new Float64Array(Math.min(values.length, FOLD));
  for (let i = 0; i < values.length; i++) sums[i % FOLD] += Number(values[i]);
  return Array.from(sums);
}

/** @type {(values: ArrayLike<number | bigint>, exact: boolean) => Fingerprint} */
export const fingerprint = (values, exact) => ({
  length: values.length,
  bytes: ArrayBuffer.isView(values) ? values.byteLength : 0,
  values: exact ? [hash(values)] : fold(values),
});

/**
 * Says how a result differs from the reference, if it does.
 * @param {Fingerprint[]} actual
 * @param {Fingerprint[]} expected
 * @param {number} tolerance relative to each output's largest value
 */
export function difference(actual, expected, tolerance) {
  if (actual.length !== expected.length) return `${actual.length} outputs, not ${expected.length}`;
  for (const [output, { length, values }] of expected.entries()) {
    if (actual[output].length !== length) return `${actual[output].length} elements, not ${length}`;
    const largest = values.reduce((max, value) => Math.max(max, Math.abs(value)), 0);
    const error = values.reduce(
      (max, value, i) => Math.max(max, Math.abs(actual[output].values[i] - value)),
      0,
    );
    if (error <= tolerance * largest) continue;
    return tolerance ? `off by ${(error / largest).toPrecision(2)}` : 'different values';
  }
  return undefined;
}
