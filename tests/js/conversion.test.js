// How arguments become tensors, and tensors numbers.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as sw from 'stridewise';
import { assertFails, liveMemory } from '../support/tensors.js';

await sw.init();

test('rows of different dtypes are promoted as concat promotes them', () => {
  const before = liveMemory();
  for (const [rows, dtype, values] of [
    [[Int8Array.of(-1), Uint8Array.of(255)], 'int16', [-1, 255]],
    [[Int32Array.of(2 ** 24 + 1), Float64Array.of(0.1)], 'float64', [2 ** 24 + 1, 0.1]],
    [[Float64Array.of(0.1), [1]], 'float64', [0.1, 1]],
    [[Int32Array.of(1), [2n ** 60n]], 'int64', [1n, 2n ** 60n]],
    [[Float32Array.of(0.5), [1n]], 'float32', [0.5, 1]],
    [[BigInt64Array.of(2n ** 60n + 1n), [1]], 'int64', [2n ** 60n + 1n, 1n]],
    [[[true], [1.5], [1n]], 'float32', [1, 1.5, 1]],
  ]) {
    const x = sw.tensor(rows);
    assert.deepEqual([x.dtype, x.toArray().flat()], [dtype, values]);
    x.dispose();
  }
  assert.deepEqual(liveMemory(), before);
});

test('one size of a new tensor may be -1', () => {
  for (const data of [[1, 2, 3, 4], new Int8Array(4), sw.arange(4)]) {
    assert.deepEqual(sw.tensor(data, { shape: [-1, 2] }).shape, [2, 2]);
    assertFails(() => sw.tensor(data, { shape: [-1, 3] }), 'shape', 'no size fits');
  }
});

test('a range must fit its dtype', () => {
  for (const dtype of ['uint8', 'uint64']) {
    assertFails(() => sw.arange(-2, 1, { dtype }), 'value', `-2 does not fit ${dtype}`);
  }
  assert.deepEqual(sw.arange(2, -1, -1, { dtype: 'uint64' }).toArray(), [2n, 1n, 0n]);
});

test('full truncates a fraction, and refuses a number out of range, as NumPy does', () => {
  assert.deepEqual(sw.full([2], -1.9, { dtype: 'int32' }).toArray(), [-1, -1]);
  assertFails(() => sw.full([2], 256, { dtype: 'uint8' }), 'value', 'uint8 cannot hold 256');
});

test('a refusal says what kind of value it met', () => {
  assertFails(() => sw.tensor(new ArrayBuffer(4)), 'value', /typed array.*not an ArrayBuffer$/);
  assertFails(() => sw.add(1, undefined), 'value', /must be a tensor.*not undefined$/);
  assertFails(() => sw.tensor([sw.tensor(1)]), 'value', /not a tensor$/);
  assertFails(() => sw.sum(1, new Map()), 'value', 'must be an object, not a Map');
  assertFails(() => sw.tensor(2 ** 60, { dtype: 'int64' }), 'value', 'give a bigint');
});

test('a tensor of one element compares as its number, and any other refuses to', () => {
  const x = sw.arange(4);
  assert.deepEqual([x.max() > 2, x.max() > 3, x.sum() * 2], [true, false, 12]);
  assert.equal(`${x}`, x.toString());
  assertFails(() => x > 2, 'shape', 'does not have one element');
});

test('functions may be the callbacks of map and reduce', () => {
  const list = [sw.tensor([1, -2]), sw.tensor([3, 4])];
  assert.deepEqual(list.map(sw.abs).reduce(sw.add).toArray(), [4, 6]);
  assert.deepEqual(list.map(sw.toArray).flat(), [1, -2, 3, 4]);
});
