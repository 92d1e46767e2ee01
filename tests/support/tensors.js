import assert from 'node:assert/strict';
import * as sw from 'stridewise';

export const DTYPES =
  'bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64'.split(' ');

/** Asserts a `TensorError` with this code, whose message contains or matches `expected`. */
export function assertFails(action, code, expected = '') {
  assert.throws(action, (error) => {
    assert.ok(error instanceof sw.TensorError, error);
    assert.equal(error.code, code, error.message);
    const found =
      expected instanceof RegExp ? expected.test(error.message) : error.message.includes(expected);
    assert.ok(found, `"${error.message}" lacks ${expected}`);
    return true;
  });
}

/** What must return to where it began when nothing leaks. */
export function liveMemory() {
  const { tensors, bytes } = sw.memory();
  return { tensors, bytes };
}
