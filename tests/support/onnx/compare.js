import assert from 'node:assert/strict';
import * as sw from 'stridewise';

const numbersOf = (value) => sw.scope(() => sw.astype(value, 'float64').toTypedArray());

/**
 * Checks a tensor against `{ type, data, dims }`: integers to within `steps`, and floats to within
 * `absolute + relative * |expected| + ofLargest * max |expected|`. Both may be sequences, or null.
 */
export function assertClose(actual, expected, tolerance, name) {
  if (expected === null) return assert.equal(actual, null, `${name} is present`);
  if (Array.isArray(expected)) {
    assert.equal(actual.length, expected.length, `${name} has another length`);
    return expected.forEach((entry, i) =>
      assertClose(actual[i], entry, tolerance, `${name}[${i}]`),
    );
  }
  const isFloat = expected.type.startsWith('float');
  const {
    absolute = 0,
    relative = 0,
    ofLargest = 0,
  } = isFloat ? tolerance : { absolute: tolerance.steps };
  assert.deepEqual([name, actual.dtype, actual.shape], [name, expected.type, expected.dims]);
  if (!isFloat && !absolute) {
    assert.deepEqual(actual.toTypedArray(), expected.data, `${name} differs`);
    return;
  }
  const [got, wanted] = [numbersOf(actual), numbersOf(expected)];
  const largest =
    ofLargest &&
    wanted.reduce((most, value) => Math.max(most, Number.isFinite(value) ? Math.abs(value) : 0), 0);
  const wrong = wanted.findIndex((value, i) => {
    if (!Number.isFinite(value)) return !Object.is(got[i], value);
    const allowed = absolute + relative * Math.abs(value) + ofLargest * largest;
    return !(Math.abs(got[i] - value) <= allowed);
  });
  assert.equal(wrong, -1, `${name}[${wrong}] is ${got[wrong]}, not ${wanted[wrong]}`);
}
