import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { inspect } from 'node:util';
import { runInNewContext } from 'node:vm';
import * as sw from 'stridewise';
import { DTYPES, assertFails } from '../support/tensors.js';

await sw.init();

const described = (x) => [x.dtype, x.shape, x.toArray()];

describe('tensor', () => {
  test('takes its dtype and shape from the data', () => {
    const image = { data: Uint8ClampedArray.of(1, 2, 3, 4), width: 1, height: 1 };
    for (const [data, ...expected] of [
      [1.5, 'float32', [], 1.5],
      [-3n, 'int64', [], -3n],
      [true, 'bool', [], true],
      [[], 'float32', [0], []],
      [[[], []], 'float32', [2, 0], [[], []]],
      [[true, 2], 'float32', [2], [1, 2]],
      [[1, 2n], 'int64', [2], [1n, 2n]],
      [[Int8Array.of(1), Int8Array.of(2)], 'int8', [2, 1], [[1], [2]]],
      [Buffer.from([7, 8, 9]).subarray(1), 'uint8', [2], [8, 9]],
      [runInNewContext('Float64Array.of(0.1)'), 'float64', [1], [0.1]],
      [runInNewContext('[[1]]'), 'float32', [1, 1], [[1]]],
      [image, 'uint8', [1, 1, 4], [[[1, 2, 3, 4]]]],
      [{ type: 'float16', data: Uint16Array.of(0x3c00), dims: [1] }, 'float16', [1], [1]],
    ]) {
      assert.deepEqual(described(sw.tensor(data)), expected);
    }
  });

  test('converts to the dtype that is asked for', () => {
    const as = (data, dtype) => sw.tensor(data, { dtype }).toArray();
    assert.deepEqual(as(Uint16Array.of(0xc000), 'float16'), [-2]);
    assert.deepEqual(as([0.1, 1e6], 'float16'), [0.0999755859375, Infinity]);
    assert.deepEqual(as([2 ** 53 - 1, 2n ** 63n - 1n], 'int64'), [2n ** 53n - 1n, 2n ** 63n - 1n]);
    assert.deepEqual(as([2n ** 64n - 1n], 'uint64'), [2n ** 64n - 1n]);
    assert.deepEqual(as(Int32Array.of(-5), 'int64'), [-5n]);
    assert.deepEqual(as({ type: 'uint16', data: Uint16Array.of(2), dims: [] }, 'float16'), 2);
    const mask = sw.tensor(Uint8Array.of(0, 200), { dtype: 'bool' });
    assert.deepEqual(mask.toTypedArray(), Uint8Array.of(0, 1));
  });

  test('refuses what it cannot hold exactly', () => {
    for (const [data, dtype] of [
      [256, 'uint8'],
      [-1, 'uint64'],
      [1.5, 'int32'],
      [NaN, 'int16'],
      [2 ** 53, 'int64'],
      [2n ** 63n, 'int64'],
      [Float32Array.of(0.5), 'int8'],
      [Int8Array.of(-1), 'uint8'],
    ]) {
      assertFails(() => sw.tensor(data, { dtype }), 'value', `tensor: ${dtype} cannot hold`);
    }
  });

  test('names what is wrong with its arguments', () => {
    const cyclic = [];
    cyclic.push(cyclic);
    const detached = new Float32Array(2);
    structuredClone(detached, { transfer: [detached.buffer] });
    assertFails(() => sw.tensor([[1], [2, 3]]), 'shape', 'ragged');
    assertFails(() => sw.tensor([1, [2]]), 'shape', 'ragged');
    assertFails(
      () => sw.tensor([1, 2], { shape: [3] }),
      'shape',
      '2 elements do not fill shape [3]',
    );
    assertFails(() => sw.tensor(['1']), 'value', '"1"');
    assertFails(() => sw.tensor(detached), 'value', 'detached');
    assertFails(() => sw.tensor(cyclic), 'memory', 'cyclic');
    assertFails(() => sw.tensor(1, { dtype: 'float' }), 'dtype', 'float32');
    assertFails(() => sw.tensor(1, { dims: [] }), 'value', 'the options are shape, dtype');
    assertFails(() => sw.zeros([65536, 65536]), 'memory', '17179869184 bytes');
    assertFails(() => sw.zeros(Array(17).fill(1)), 'memory', 'rank 17');
  });
});

test('zeros, ones, full and arange follow NumPy', () => {
  for (const dtype of DTYPES) {
    assert.deepEqual(sw.ones([2], { dtype }).toArray().map(Number), [1, 1]);
    assert.deepEqual(described(sw.zeros([0, 3], { dtype })), [dtype, [0, 3], []]);
  }
  assert.deepEqual(described(sw.full([2], 7)), ['float32', [2], [7, 7]]);
  assert.deepEqual(described(sw.arange(3)), ['int32', [3], [0, 1, 2]]);
  assert.deepEqual(described(sw.arange(5, 0, -2)), ['int32', [3], [5, 3, 1]]);
  assert.deepEqual(described(sw.arange(0, 1, 0.25)), ['float32', [4], [0, 0.25, 0.5, 0.75]]);
  assert.deepEqual(described(sw.arange(2, { dtype: 'int64' })), ['int64', [2], [0n, 1n]]);
  assert.deepEqual(sw.arange(3, 1).shape, [0]);
  assertFails(() => sw.arange(0, 1, 0), 'value', 'step');
  assertFails(() => sw.arange(Infinity), 'value', 'no range');
  assertFails(() => sw.arange(2 ** 31 - 1, 2 ** 31 + 1), 'value', '2147483648 does not fit int32');
});

test('views share storage, and copies are row-major', () => {
  const x = sw.arange(6).reshape([2, -1]);
  const [turned, copied] = [x.transpose(), x.transpose().copy()];
  x.view()[1] = 9;
  assert.deepEqual(turned.toTypedArray(), Int32Array.of(0, 3, 9, 4, 2, 5));
  assert.deepEqual([...copied.view()], [0, 3, 1, 4, 2, 5]);
  assert.deepEqual(sw.broadcastTo([1, 2], [2, 2]).toTypedArray(), Float32Array.of(1, 2, 1, 2));
  assertFails(() => turned.view(), 'value', 'not contiguous');
  assertFails(() => x.transpose([0, 0]), 'shape', 'repeated');
  assertFails(() => x.broadcastTo([3, 3]), 'shape', 'axis 0');
});

test('reading gives copies', () => {
  const x = sw.tensor([[1, 2]]);
  const out = new Float32Array(2);
  assert.equal(x.toTypedArray(out), out);
  assert.deepEqual(x.toObject(), { type: 'float32', data: out, dims: [1, 2], location: 'cpu' });
  x.shape.pop();
  assert.deepEqual([x.shape, x.ndim, x.size], [[1, 2], 2, 2]);
  assert.equal(sw.tensor([[-(2n ** 63n)]]).item(), -(2n ** 63n));
  assert.equal(sw.tensor(0.5, { dtype: 'float16' }).item(), 0.5);
  assertFails(() => x.item(), 'shape', '[1, 2]');
  assertFails(() => x.toTypedArray(new Float32Array(3)), 'shape', '3 elements');
  assertFails(() => x.toTypedArray(new Int32Array(2)), 'dtype', 'int32');
  assertFails(() => sw.zeros([2 ** 30, 0]).toArray(), 'memory', 'toTypedArray');
});

test('astype truncates and saturates', () => {
  assert.deepEqual(sw.astype([-1.9, 300, NaN, -Infinity], 'int8').toArray(), [-1, 127, 0, -128]);
});

test('printing shows the dtype, the shape and elided values', () => {
  const small = sw.tensor([0.1, -20, NaN, -0], { shape: [2, 2] });
  assert.equal(String(small), 'Tensor float32 [2, 2]\n[[0.1, -20],\n [NaN,  -0]]');
  assert.equal(
    inspect(sw.arange(2000)),
    'Tensor int32 [2000]\n[   0,    1,    2, ..., 1997, 1998, 1999]',
  );
  assert.equal(String(sw.tensor(0.1, { dtype: 'float16' })), 'Tensor float16 []\n0.1');
  assert.ok(String(sw.broadcastTo(1, Array(11).fill(7))).length < 100_000);
  small.dispose();
  assert.equal(String(small), 'Tensor (disposed)');
});

test('sharesMemory tells views from copies', () => {
  const x = sw.zeros([2, 3]);
  const others = [x, x.at(1), x.transpose(), x.copy(), sw.zeros([2, 3])];
  assert.deepEqual(
    others.map((other) => x.sharesMemory(other)),
    [true, true, true, false, false],
  );
  assert.equal(sw.sharesMemory(sw.zeros([0]), sw.zeros([0])), false);
  assert.throws(() => sw.sharesMemory(x, [1]), { code: 'value' });
});
