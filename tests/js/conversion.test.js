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
  assertFails(() => sw.tensor(new ArrayBuffer(4)), 'value', 'an ArrayBuffer has no dtype');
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

test('a number need only fit the dtype that the operation computes in', () => {
  const samples = Int16Array.of(100, -32768);
  assert.deepEqual(sw.divide(samples, 32768).toArray(), [100 / 32768, -1]);
  assert.deepEqual(sw.divide(-600, Uint8Array.of(200)).toArray(), [-3]);
  const graph = sw.graph({ x: { dtype: 'int16' } }, ({ x }) => ({ y: x.divide(2n ** 15n) }));
  assert.deepEqual(graph.run({ x: samples }).y.toArray(), [100 / 32768, -1]);
  const bytes = sw.tensor(Uint8Array.of(0, 9, 255));
  assert.deepEqual(bytes.clip(-5, 300).toTypedArray(), Uint8Array.of(0, 9, 255));
  assertFails(() => bytes.clip(300, 400), 'value', '300 does not fit uint8');
  assertFails(() => bytes.add(300), 'value', '300 does not fit uint8');
});

test('float16 may be scaled by a number beyond its range', () => {
  const half = (value) => sw.tensor([value], { dtype: 'float16' });
  const graph = sw.graph({ x: { dtype: 'float16' } }, ({ x }) => ({ y: x.divide(2 ** 17) }));
  for (const [result, expected] of [
    [half(128).divide(2 ** 17), 2 ** -10],
    [graph.run({ x: half(128) }).y, 2 ** -10],
    [sw.divide(-(2 ** 17), half(128)), -1024],
    [half(2 ** -10).multiply(2 ** 20), 1024],
    [sw.multiply(2 ** -26, half(2 ** 15)), 2 ** -11],
    [half(1).multiply(2 ** 17), Infinity],
  ]) {
    assert.deepEqual([result.dtype, result.item()], ['float16', expected]);
  }
});

test('plain arrays are not rounded to float32 where that would show', () => {
  const precise = sw.tensor(Float64Array.of(0.1));
  assert.equal(precise.add([0.2]).item(), 0.1 + 0.2);
  assert.equal(precise.matmul([0.2]).item(), 0.1 * 0.2);
  assert.deepEqual(sw.concat([precise, [0.2]]).toArray(), [0.1, 0.2]);
  assert.equal(sw.where([false], precise, [0.2]).item(), 0.2);
  assert.equal(sw.astype([0.1], 'float64').item(), 0.1);
  assert.deepEqual(sw.equal(Int32Array.of(2 ** 24), [2 ** 24, 2 ** 24 + 1]).toArray(), [
    true,
    false,
  ]);
});

test("the engine's own conversions give the values, or name the call that does", () => {
  assert.equal(sw.ones([3]).sum() + 1, 4);
  assert.equal(sw.tensor(2n ** 60n + 1n) > 2n ** 60n, true);
  const [vector, matrix] = [sw.arange(3), sw.ones([1, 2], { dtype: 'int64' })];
  assertFails(() => vector + 1, 'shape', 'String()');
  assert.deepEqual(new Float32Array(vector), Float32Array.of(0, 1, 2));
  assert.deepEqual(Array.from(vector.astype('float16')), [0, 1, 2]);
  assertFails(() => new Float32Array(matrix), 'shape', 'toTypedArray()');
  assertFails(() => new Float32Array(3).set(vector), 'value', 'toTypedArray()');
  assert.equal(JSON.stringify({ vector, matrix }), '{"vector":[0,1,2],"matrix":[[1,1]]}');
  assertFails(() => JSON.stringify(sw.tensor(2n ** 60n)), 'value', 'toArray()');
  assertFails(() => sw.sum(structuredClone(vector)), 'value', 'toObject()');
  assertFails(() => new Proxy(vector, {}).sum(), 'value', 'use the original');
});

test('a Uint16Array is the bits of float16, flat or in rows', () => {
  const bits = Uint16Array.of(0x3c00, 0xc100, 0x0001, 0x7c00, 0x8000, 0x7e00);
  const values = [1, -2.5, 2 ** -24, Infinity, -0, NaN];
  const dtype = 'float16';
  assert.deepEqual(sw.tensor(bits, { dtype }).toArray(), values);
  assert.deepEqual(sw.tensor([bits, values], { dtype }).toArray(), [values, values]);
  const target = sw.zeros([2, 6], { dtype });
  target.set(0, bits);
  target.set('1:', [bits]);
  assert.deepEqual(target.toArray(), [values, values]);
});

test('a bare number is the axis, but the index that map adds is not', () => {
  const x = sw.arange(6).reshape([1, 2, 3]);
  for (const name of 'sum mean max std argmax cumsum sort softmax flip'.split(' ')) {
    assert.deepEqual(x[name](1).toArray(), x[name]({ axis: 1 }).toArray(), name);
    const mapped = [x, x].map(sw[name]).map(sw.toArray);
    assert.deepEqual(mapped, [x[name]().toArray(), x[name]().toArray()], name);
  }
  assert.deepEqual(
    [x.squeeze(0).shape, x.sum([0, -1]).toArray()],
    [
      [2, 3],
      [3n, 12n],
    ],
  );
  assert.deepEqual(sw.concat([x, x], -1).shape, [1, 2, 6]);
  assertFails(() => x.max(x), 'value', 'options must be');
  assertFails(() => x.norm(1), 'value', 'options must be');
  assertFails(() => x.sum(1, { keepdims: true }), 'value', 'too many arguments');
});

test('null is an option left out', () => {
  assert.equal(sw.sum([1, 2], { axis: null, keepdims: null }).item(), 3);
  assert.deepEqual(sw.tensor([1], { shape: null, dtype: null }).toArray(), [1]);
  assert.equal(sw.zeros([1], null).dtype, 'float32');
});
