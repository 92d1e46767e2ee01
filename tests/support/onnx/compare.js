import assert from 'node:assert/strict';
import * as sw from 'stridewise';

const numbersOf = (value) => sw.scope(() => sw.astype(value, 'float64').toTypedArray());

/**
 * Checks a tensor against `{ type, data, dims }`: integers exactly, and floats to within
 * `absolute + relative * |expected| + ofLargest * max |expected|`.
 */
export function assertClose(actual, expected, { absolute = 0, relative = 0, ofLargest = 0 }, name) {
  assert.deepEqual([name, actual.dtype, actual.shape], [name, expected.type, expected.dims]);
  if (!expected.type.startsWith('float')) {
    assert.deepEqual(actual.toTypedArray(), expected.data, `${name} differs`);
    return;
  }
  const [got, wanted] = [numbersOf(actual), numbersOf(expected)];
  const largest = ofLargest && wanted.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const wrong = wanted.findIndex((value, i) => {
    if (!Number.isFinite(value)) return !Object.is(got[i], value);
    const tolerance = absolute + relative * Math.abs(value) + ofLargest * largest;
    return !(Math.abs(got[i] - value) <= tolerance);
  });
  assert.equal(wrong, -1, `${name}[${wrong}] is ${got[wrong]}, not ${wanted[wrong]}`);
}
