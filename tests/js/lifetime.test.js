import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import * as sw from 'stridewise';
import { assertFails, liveMemory } from '../support/tensors.js';

assertFails(() => sw.tensor(1), 'state', 'init');
await sw.init();

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');

test('a view keeps its storage alive', () => {
  const before = liveMemory();
  const x = sw.arange(4);
  const view = x.reshape([2, 2]);
  x.dispose();
  x.dispose();
  assert.deepEqual(liveMemory(), { tensors: before.tensors + 1, bytes: before.bytes + 16 });
  assert.deepEqual(view.toTypedArray(), Int32Array.of(0, 1, 2, 3));
  view[Symbol.dispose]();
  assert.deepEqual(liveMemory(), before);
  assertFails(() => x.copy(), 'state', 'disposed');
  assertFails(() => x.shape, 'state', 'disposed');
});

test('scope frees what was not returned, also on a throw', () => {
  const before = liveMemory();
  sw.scope(() => {
    const kept = sw.scope(() => {
      sw.zeros([9]);
      const result = { list: [[sw.ones([1])]] };
      return Object.assign(result, { result });
    });
    assert.equal(kept.list[0][0].item(), 1);
    assert.equal(sw.memory().tensors, before.tensors + 1);
  });
  const failure = new RangeError('mine');
  const failing = () => {
    sw.zeros([9]);
    throw failure;
  };
  assert.throws(
    () => sw.scope(failing),
    (error) => error === failure,
  );
  assert.deepEqual(liveMemory(), before);
});

test('scope refuses an asynchronous function', () => {
  const before = liveMemory();
  assertFails(() => sw.scope(async () => sw.ones([1])), 'value', 'synchronous');
  assertFails(() => sw.scope(() => Promise.resolve(sw.ones([1]))), 'value', 'synchronous');
  assert.deepEqual(liveMemory(), before);
});

test('a long loop inside one scope does not pile up its disposed tensors', () => {
  const before = liveMemory();
  const engineBytes = () => (collect(), process.memoryUsage().heapUsed);
  sw.scope(() => {
    sw.zeros([1]).dispose();
    sw.scope(() => {
      let total = sw.tensor(0);
      const start = engineBytes();
      for (let i = 0; i < 200_000; i++) {
        const next = total.add(1);
        total.dispose();
        total = next;
        if (i % 1000 === 0) sw.zeros([1]);
      }
      assert.ok(engineBytes() - start < 2 ** 21);
      assert.equal(total.item(), 200_000);
    });
    assert.deepEqual(liveMemory(), before);
  });
});

test('forgotten tensors and graphs are freed after garbage collection', async () => {
  const before = liveMemory();
  const forget = () => {
    for (let i = 0; i < 1000; i++) sw.zeros([8]);
    sw.graph({}, () => ({ y: sw.zeros([8]) }));
  };
  forget();
  for (let tries = 0; tries < 50 && sw.memory().bytes > before.bytes; tries++) {
    collect();
    await setTimeout(5);
  }
  assert.deepEqual(liveMemory(), before);
});

test('data survives the heap growing under it', () => {
  sw.scope(() => {
    const count = sw.memory().heapBytes / 4;
    const source = sw.arange(count);
    const held = source.toTypedArray();
    const { heapBytes } = sw.memory();
    const copied = sw.tensor(source.view());
    assert.ok(sw.memory().heapBytes > heapBytes);
    assert.deepEqual(copied.toTypedArray(), held);
    assert.equal(held.at(-1), count - 1);
  });
});

test('a view is an argument like any other, though the call grows the heap before reading it', () => {
  sw.scope(() => {
    const [x, earlier] = [sw.arange(3), sw.arange(4).view().subarray(1)];
    const { heapBytes } = sw.memory();
    const joined = sw.concat([new Int32Array(heapBytes / 4), x.view()]);
    assert.ok(sw.memory().heapBytes > heapBytes);
    assert.deepEqual(joined.at('-3:').toArray(), [0, 1, 2]);
    assert.deepEqual(sw.tensor([earlier]).toArray(), [[1, 2, 3]]);
    assert.deepEqual(sw.zeros(earlier).shape, [1, 2, 3]);
    const orphan = x.view();
    x.dispose();
    assertFails(() => sw.tensor(orphan), 'state', 'disposed');

    const target = sw.zeros([sw.memory().heapBytes], { dtype: 'uint8' });
    const strided = sw.ones([1], { dtype: 'uint8' }).broadcastTo(target.shape);
    const out = strided.toTypedArray(target.view());
    assert.deepEqual([out.length, out[0], out.at(-1)], [target.size, 1, 1]);
    assert.equal(target.min().item(), 1);
  });
});

test('the heap works past 2 GiB, and running out is an ordinary error', () => {
  sw.scope(() => {
    const large = sw.zeros([2, 2 ** 28 + 8]);
    large.view().fill(3, -1);
    assert.equal(large.at(1, -1).item(), 3);
    assert.equal(large.at('::-1, -4:').sum().item(), 3);
    const beyond = sw.arange(2 ** 24);
    assert.ok(beyond.view().byteOffset > 2 ** 31);
    assert.equal(beyond.max().item(), 2 ** 24 - 1);
    assertFails(() => large.copy(), 'memory', /2147483712 bytes.*\d+ live tensors.*scope/);
    assert.equal(sw.ones([1]).item(), 1);
  });
});

test('a scope looks inside instances, maps and sets, and so do keep and dispose', () => {
  class Holder {
    list = [new Map([['a', sw.ones([1])]]), new Set([sw.ones([2])])];
    graph = sw.graph({}, () => ({ y: sw.ones([3]) }));
  }
  const before = liveMemory();
  let kept;
  const returned = sw.scope(() => {
    sw.scope(() => void (kept = sw.keep(new Holder())));
    return new Holder();
  });
  assert.equal(sw.memory().tensors, before.tensors + 4);
  for (const { list } of [kept, returned]) assert.equal(list[0].get('a').item(), 1);
  [kept, returned, undefined, 1].forEach(sw.dispose);
  assert.deepEqual(liveMemory(), before);
});

test('state that is kept from frame to frame neither dies nor leaks', () => {
  const before = liveMemory();
  let state = sw.zeros([2]);
  for (let frame = 0; frame < 1000; frame++) {
    sw.scope(() => {
      const next = sw.keep(state.add(2).subtract(1));
      state.dispose();
      state = next;
    });
  }
  assert.deepEqual([state.toArray(), sw.memory().tensors], [[1000, 1000], before.tensors + 1]);
  state.dispose();
  assertFails(() => state.sum(), 'state', /return it or keep\(\) it/);
});
