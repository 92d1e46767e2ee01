import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as sw from 'stridewise';

await sw.init();

const rows = [
  [1, 2, 3],
  [4, 5, 7],
];

test('reduce keeps the dtype, and takes its axes in any form', () => {
  const x = sw.tensor(rows, { dtype: 'int8' });
  for (const axes of [[1], [-1, 1], 1, new Int32Array([1]), sw.tensor(1, { dtype: 'uint8' })]) {
    const result = sw.reduce(x, 'mean', { axes });
    assert.equal(result.dtype, 'int8');
    assert.deepEqual(result.toArray(), [2, 5]);
  }
  assert.deepEqual(x.reduce('sum', { axes: [] }).shape, []);
  assert.deepEqual(x.reduce('max', { keepdims: true }).toArray(), [[7]]);
  assert.equal(x.reduce('prod').item(), 72);
  assert.equal(sw.reduce([true, false], 'min').item(), false);
});

test('an empty axis gives the identity', () => {
  const x = sw.zeros([2, 0]);
  const identities = {
    sum: 0,
    prod: 1,
    max: -Infinity,
    min: Infinity,
    mean: NaN,
    any: false,
    all: true,
  };
  for (const [name, value] of Object.entries(identities)) {
    assert.deepEqual(x[name]({ axis: 1 }).toArray(), [value, value], name);
  }
  assert.deepEqual(x.astype('int16').max({ axis: 1 }).toArray(), [-32768, -32768]);
  assert.deepEqual(x.argmax({ axis: 0 }).shape, [0]);
});

test('a NaN in any place, at any length, decides max and argmax along either axis', () => {
  for (const dtype of ['float32', 'float64']) {
    for (let n = 1; n <= 40; n++) {
      const places = Array.from({ length: n }, (_, i) => i);
      const x = sw.tensor(
        places.map((i) => places.map((j) => (i === j ? NaN : j))),
        { dtype },
      );
      for (const axis of [0, 1]) {
        for (const name of ['max', 'min']) {
          assert.deepEqual(x[name]({ axis }).toArray(), Array(n).fill(NaN));
          assert.deepEqual(x[`arg${name}`]({ axis }).toArray(), places);
        }
      }
    }
  }
});

test('argmax gives the first of equals', () => {
  assert.equal(sw.argmax([3, NaN, 9, NaN, -1]).item(), 1);
  assert.equal(sw.argmax([0, 1, 2, 7, 7, 3, 7, 0, 1]).item(), 3);
  assert.equal(sw.full([5], -Infinity).argmax().item(), 0);
  assert.equal(sw.full([5], -Infinity).max().item(), -Infinity);
});

test('sums neither drift nor overflow their dtype', () => {
  for (const total of sw.full([1000000, 2], 0.1).sum({ axis: 0 }).toArray()) {
    assert.ok(Math.abs(total / 100000 - 1) < 1e-6, `${total}`);
  }
  const half = { dtype: 'float16' };
  assert.equal(sw.tensor([60000, 50000, 30000, 20000], half).mean().item(), 40000);
  assert.deepEqual(sw.ones([3000, 2], half).sum({ axis: 0 }).toArray(), [3000, 3000]);
  assert.equal(sw.sum(new Int32Array([2 ** 24, 1, 1, 1])).item(), 16777219n);
  assert.equal(sw.sum(new BigInt64Array([2n ** 53n, 1n, 2n])).item(), 9007199254740995n);
});

test('a sum takes scattered axes of a high rank', () => {
  const x = sw.arange(128).astype('float32').reshape(Array(7).fill(2));
  assert.deepEqual(x.sum({ axis: [0, 1, 3, 5, 6] }).toArray(), [
    [1712, 1840],
    [2224, 2352],
  ]);
});

test('logsumexp takes infinities and large values', () => {
  const x = [
    [-Infinity, -Infinity, -Infinity],
    [-Infinity, 500, 500],
  ];
  assert.deepEqual(sw.logsumexp(x, { axis: 1 }).toArray(), [-Infinity, Math.fround(500.69315)]);
});

test('sorting and running sums take their options', () => {
  const x = [2, NaN, 5, 2];
  assert.deepEqual(sw.argsort(x, { descending: true }).toArray(), [1, 2, 0, 3]);
  assert.deepEqual(sw.topk(x, 2, { largest: false }).indices.toArray(), [0, 3]);
  assert.deepEqual(sw.topk(rows, 1, { axis: 0 }).values.toArray(), [rows[1]]);
  assert.deepEqual(sw.topk(rows, 0).values.shape, [2, 0]);
  assert.deepEqual(sw.cumsum([1, 2, 3], { exclusive: true, reverse: true }).toArray(), [5, 3, 0]);
  assert.deepEqual(sw.layerNorm([1, 3], { epsilon: 0, bias: 10 }).toArray(), [9, 11]);
});

test('bad arguments are named, and leak nothing', () => {
  const before = sw.memory();
  const refusals = [
    [() => sw.reduce(rows, 'any'), 'value', /^reduce: op must be one of sum, mean, prod, max, min/],
    [() => sw.reduce(rows, 'sum', { axes: [2] }), 'shape', /axis 2 is out of range \[-2, 1\]/],
    [() => sw.reduce(1, 'sum', { axes: [0] }), 'shape', /axis 0 is out of range/],
    [() => sw.reduce(rows, 'sum', { axis: 0 }), 'value', /the options are axes, keepdims/],
    [() => sw.reduce([true], 'sum'), 'dtype', /bool takes only max and min/],
    [() => sw.sum(rows, { axis: 0.5 }), 'value', /^sum: axis must be an integer/],
    [() => sw.sum(rows, { axis: [0, -2] }), 'shape', /axis 0 is repeated/],
    [() => sw.mean(rows, '1'), 'value', /an object with axis, keepdims/],
    [() => sw.max(rows, { keepdims: 1 }), 'value', /keepdims must be true or false/],
    [() => sw.argmax([[], []], { axis: 1 }), 'shape', /^argmax: axis 1 of shape \[2, 0\] is empty/],
    [() => sw.argmin(rows, { axis: [0] }), 'value', /axis must be an integer/],
    [() => sw.std(rows, { ddof: NaN }), 'value', /ddof must be a number/],
    [() => sw.norm(rows, { ord: 3 }), 'value', /ord must be 1, 2 or Infinity/],
    [() => sw.cumsum(rows, { axis: -3 }), 'shape', /axis -3 is out of range/],
    [() => sw.sort(1), 'shape', /^sort: axis -1 is out of range/],
    [() => sw.topk(rows, 4), 'shape', /k is 4, but axis 1 has size 3/],
    [() => sw.topk(rows, -1), 'value', /k must not be negative/],
    [() => sw.topk(rows), 'value', /k must be an integer/],
    [() => sw.softmax(rows, { dim: 1 }), 'value', /the options are axis/],
    [() => sw.layerNorm(rows, { scale: [1, 2] }), 'shape', /^layerNorm: /],
    [() => sw.layerNorm(rows, { epsilon: -1 }), 'value', /epsilon must be at least 0/],
  ];
  for (const [attempt, code, message] of refusals) assert.throws(attempt, { code, message });
  assert.equal(sw.memory().tensors, before.tensors);
  assert.equal(sw.memory().bytes, before.bytes);
});
