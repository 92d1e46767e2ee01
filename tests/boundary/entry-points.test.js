// The exports that take functions, files or nothing, and the classes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';
import * as sw from 'stridewise';
import { smallModel } from '../support/calls.js';
import { assertFails, liveMemory } from '../support/tensors.js';
import { assertClean, attempt, MAX_BYTES, NEVER_VALID, ODD, pathsIn, setAt } from './support.js';

await sw.init({ maxBytes: MAX_BYTES });

const leakless = (name, body) =>
  test(name, async () => {
    const before = liveMemory();
    await body();
    assert.deepEqual(liveMemory(), before);
  });

/** Calls with each wrong value in each place. Gives the places that took one that is never valid. */
async function accepted(fn, argumentsOf) {
  const places = [];
  for (const path of pathsIn(argumentsOf())) {
    for (const [kind, makeValue] of [...Object.entries(NEVER_VALID), ...ODD.entries()]) {
      let outcome;
      sw.scope(() => {
        const args = argumentsOf();
        setAt(args, path, makeValue(sw));
        outcome = (async () => fn(...args))();
      });
      await outcome.then(
        (graph) => {
          graph?.dispose();
          if (kind in NEVER_VALID) places.push(`${path.join('.')} ${kind}`);
        },
        (error) => assertClean(sw, error),
      );
    }
  }
  return places;
}

leakless('graph checks its inputs, its function and its options', async () => {
  const argumentsOf = () => [
    { x: { dtype: 'float32', shape: [2, { min: 1, max: 4 }] } },
    (inputs) => inputs,
    { optimize: true },
  ];
  const places = await accepted(sw.graph, argumentsOf);
  assert.deepEqual(places, ['0.x.shape.0 word', '0.x.shape.1 word']);
  const returning = (outputs) => sw.graph({}, () => outputs);
  assert.deepEqual(await accepted(returning, () => [{ y: 1 }]), ['0 unknownKey']);
});

leakless('loadOnnx checks its file and its options', async () => {
  const argumentsOf = () => [
    smallModel,
    {
      optimize: true,
      onProgress() {},
      signal: new AbortController().signal,
      externalData: [{ path: 'weights', data: new Uint8Array(4) }],
    },
  ];
  assert.deepEqual(await accepted(sw.loadOnnx, argumentsOf), [
    '1.onProgress function',
    '1.externalData.0.path word',
  ]);
  const signal = Object.create(AbortSignal.prototype);
  await assert.rejects(sw.loadOnnx(smallModel, { signal }), sw.TensorError);
});

leakless('the functions of archives check their arguments', async () => {
  const write = (...all) => sw.toNpz(...all).then(() => undefined);
  assert.deepEqual(await accepted(write, () => [{ x: 1 }, { compress: true }]), ['0 unknownKey']);
  assert.deepEqual(await accepted(sw.fromNpz, () => [new Uint8Array(1)]), []);
});

leakless('onProgress may call back, throw or take the bytes away', async () => {
  const onProgress = () => sw.scope(() => void sw.zeros([sw.memory().heapBytes / 4]));
  const graph = await sw.loadOnnx(smallModel, { onProgress });
  const chances = sw.scope(() => graph.run({ x: [[0, 0, 0, 0]] }).y.toArray());
  assert.deepEqual(chances, [[0.5, 0.5]]);
  graph.dispose();
  await assert.rejects(sw.loadOnnx(smallModel, { onProgress: assert.fail }), sw.TensorError);
  const bytes = Uint8Array.from(smallModel);
  const detach = () => structuredClone(bytes, { transfer: [bytes.buffer] });
  await assert.rejects(sw.loadOnnx(bytes, { onProgress: detach }), sw.TensorError);
});

leakless('init checks its options', async () => {
  const bytes = new Uint8Array(0);
  const places = await accepted(sw.init, () => [{ wasm: bytes, maxBytes: MAX_BYTES }]);
  // After the first call, the module that is named is not read.
  assert.deepEqual(
    places,
    ['word', 'detached', 'detachedBuffer', 'outOfBounds'].map((kind) => `0.wasm ${kind}`),
  );
});

leakless('scope and graph refuse any function that would finish later', () => {
  const late = [
    async () => ({ y: sw.ones([1]) }),
    () => Promise.resolve({ y: sw.ones([1]) }),
    () => (sw.ones([1]), runInNewContext('Promise.reject(1)')),
    function* () {},
    async function* () {},
  ];
  for (const fn of late) {
    assertFails(() => sw.scope(fn), 'value', /^scope: .*synchronous/);
    assertFails(() => sw.graph({}, fn), 'value', /^graph: .*synchronous/);
  }
  for (const value of [undefined, 1, {}, NEVER_VALID.revoked()]) {
    assert.ok(attempt(sw, () => sw.scope(value)).error);
  }
});

leakless('a symbolic value works only inside its own graph', () => {
  sw.scope(() => {
    const outer = sw.graph({ x: { shape: [2] } }, ({ x }) => {
      const inner = (build) => () => sw.graph({ a: { shape: [2] } }, build);
      assertFails(
        inner(({ a }) => ({ b: a.add(x) })),
        'value',
        'another graph',
      );
      assertFails(
        inner(() => ({ b: x })),
        'value',
        'another graph',
      );
      assertFails(() => inner(({ a }) => ({ a }))().profile({ a: x }), 'value', 'symbolic');
      assertFails(() => sw.zeros([2]).set(':', x), 'value', 'symbolic');
      return { y: x.add(1) };
    });
    assert.deepEqual(outer.run({ x: [1, 2] }).y.toArray(), [2, 3]);
  });
});

leakless('a handle cannot be forged, and survives being frozen', () => {
  const x = Object.freeze(sw.arange(3));
  const graph = Object.freeze(sw.graph({ x: { dtype: 'int32' } }, ({ x }) => ({ y: x.sum() })));
  assertFails(() => new sw.Tensor(1), 'value', 'tensor()');
  assertFails(() => new sw.Graph(1), 'value', 'graph()');
  assertFails(() => new Proxy(x, {}).dispose(), 'value', 'proxy');
  assert.match(String(Object.create(x)), /clone/);
  assert.deepEqual([x.shape, sw.scope(() => graph.run({ x }).y.item())], [[3], 3n]);
  x.dispose();
  graph.dispose();
});

leakless('what would exhaust the engine, or stay on the heap for good, is refused', () => {
  sw.scope(() => {
    assertFails(() => sw.zeros([2 ** 26, 0]).toArray(), 'memory', 'toTypedArray');
    assertFails(() => sw.broadcastTo(1, [2 ** 23, 1, 1, 1]).toArray(), 'memory', 'toTypedArray');
    assertFails(() => sw.at([1], ' '.repeat(2 ** 24)), 'memory', '1048576 characters');
  });
});
