// Everything here runs in a heap of 256 MiB, so a limit that is checked too late shows as a failure.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';
import * as sw from 'stridewise';
import { assertFails, liveMemory } from '../support/tensors.js';

const MAX_BYTES = 2 ** 28;
await sw.init({ maxBytes: MAX_BYTES });

// The runner's own timeout neither stops synchronous code nor fails it.
const scoped = (name, body) =>
  test(name, () => void runInNewContext('sw.scope(body)', { sw, body }, { timeout: 30_000 }));

scoped('rank and elements are limited wherever a shape is made', () => {
  const deep = sw.zeros(Array(16).fill(1));
  for (const deeper of [
    () => deep.at(null),
    () => deep.expandDims(0),
    () => sw.stack([deep]),
    () => deep.take(deep.astype('int32'), { axis: 0 }),
  ]) {
    assertFails(deeper, 'memory', 'rank');
  }
  const row = sw.broadcastTo(1, [2 ** 30]);
  for (const larger of [
    () => sw.broadcastTo(1, [2 ** 31]),
    () => sw.broadcastTo(1, [2 ** 32 + 1]),
    () => sw.arange(2 ** 40),
    () => sw.concat([row, row, row, row]),
    () => row.add(row.at(':, None')),
    () => row.tile([2 ** 34]),
    () => row.pad(2 ** 31),
    () => sw.zeros([0, 2 ** 16, 2 ** 16]).sum({ axis: 0 }),
    () => sw.matmul(sw.zeros([2 ** 16, 0]), sw.zeros([0, 2 ** 16])),
    () => sw.tensor(Array(2 ** 32 - 1)),
  ]) {
    assertFails(larger, 'memory', /2147483647|overflows/);
  }
});

scoped('a shape that is too large is refused for its bytes, or else for its axis', () => {
  const declare = (shape) => () => sw.graph({ x: { shape } }, (all) => all);
  const axis = 'has an axis of 1000000000000 elements, past the limit of 2147483647';
  assertFails(declare(['batch', 1e12, 384]), 'memory', axis);
  assertFails(() => sw.zeros([0, 1e12]), 'memory', axis);
  assertFails(declare([{ min: 2 }, 1e9, 2]), 'memory', 'needs at least 16000000000 bytes');
});

scoped('lists, index strings and outputs are limited', () => {
  assertFails(() => sw.concat(Array(2 ** 21)), 'memory', 'limit');
  assertFails(() => sw.zeros([1]).at(' '.repeat(2 ** 17)), 'memory', '65536');
  assertFails(() => sw.zeros([0]).split(2 ** 30), 'memory', '65536');
});

scoped('a derived dimension that grows too large keeps only its bounds', () => {
  const names = Array.from({ length: 100 }, (_, i) => `n${i}`);
  const inputs = Object.fromEntries(names.map((name) => [name, { shape: [name] }]));
  const graph = sw.graph(inputs, (all) => ({ y: sw.concat(Object.values(all)) }));
  assert.deepEqual(graph.outputs.y.shape, [null]);
});

scoped('a huge constant is not folded, and fails only when it is run', () => {
  const graph = sw.graph({ x: { shape: [30_000] } }, ({ x }) => ({
    y: sw.ones(sw.concat([x.shapeOf(), x.shapeOf()])).exp(),
  }));
  assert.ok(sw.memory().bytes < 1000);
  assertFails(() => graph.run({ x: sw.zeros([30_000]) }), 'memory', '3600000000 bytes');
});

scoped('a set that runs out of memory changes nothing', () => {
  const x = sw.arange((0.625 * MAX_BYTES) / 4);
  const total = x.sum().item();
  assertFails(() => x.set(':', x.flip()), 'memory', /\d+ live tensors.*scope/);
  assertFails(() => x.set(x, 0), 'memory', /\d+ live tensors.*scope/);
  assert.deepEqual([x.sum().item(), x.at(':2').toArray()], [total, [0, 1]]);
});

test('a full heap gives clean errors at every size, and is usable again once freed', () => {
  const before = liveMemory();
  sw.scope(() => {
    const x = sw.arange(12).reshape([3, 4]);
    const graph = sw.graph({ x: { dtype: 'int32' } }, ({ x }) => ({ y: x.add(1).sum() }));
    const calls = [
      () => x.at('[2, 0], ::2').toArray(),
      () => graph.run({ x }).y.item(),
      () => graph.withInputs({ x: { shape: ['n', 4] } }).summary(),
      () => x.astype('float32').softmax().topk(2).indices.toArray(),
    ];
    const expected = calls.map((each) => sw.scope(each));
    const orOutOfMemory = (action) => {
      try {
        return action();
      } catch (error) {
        assert.equal(error.code, 'memory', error);
        assert.match(error.message, /\d+ live tensors.*scope/);
        return undefined;
      }
    };

    const ballast = [];
    for (let bytes = MAX_BYTES; bytes >= 1; bytes /= 2) {
      const allocate = () => sw.tensor(new Uint8Array(bytes));
      for (let tensor; (tensor = orOutOfMemory(allocate));) ballast.push(tensor);
    }
    assert.ok(sw.memory().heapBytes <= MAX_BYTES);
    let refusals = 0;
    while (ballast.length > 0) {
      calls.forEach((each, i) => {
        const result = orOutOfMemory(() => sw.scope(each));
        if (result === undefined) refusals++;
        else assert.deepEqual(result, expected[i]);
      });
      ballast.pop().dispose();
    }
    assert.ok(refusals > 0);
    assert.deepEqual(
      calls.map((each) => sw.scope(each)),
      expected,
    );
  });
  assert.deepEqual(liveMemory(), before);
});
