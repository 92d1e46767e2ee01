// State from run to run, graphs inside graphs, and flat feeds.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as sw from 'stridewise';
import { smallModel } from '../support/calls.js';
import { model, node, tensor, value } from '../support/onnx/build.js';
import { assertFails, liveMemory } from '../support/tensors.js';

await sw.init();

const summing = () =>
  sw.graph(
    { x: { shape: [1, 2] }, total: { shape: [1, 2] }, gain: { shape: [] } },
    ({ x, total, gain }) => {
      const next = total.add(x);
      return { next, y: next.sum().multiply(gain) };
    },
  );

test('a stream feeds its state back through scopes, and leaks nothing', () => {
  const before = liveMemory();
  const stream = sw.scope(() => summing().withState({ total: 'next' }, { gain: 10 }));
  const step = (feeds) =>
    sw.scope(() => stream.run({ x: Float32Array.of(1, 2), ...feeds }).y.item());
  assert.equal(step(), 30);
  const steady = liveMemory();
  assert.deepEqual([step(), step({ gain: 1 }), step()], [60, 9, 120]);
  assertFails(() => step({ x: [1] }), 'shape', "input 'x'");
  assert.deepEqual([stream.state.total.toArray(), liveMemory()], [[[4, 8]], steady]);
  stream.reset();
  assert.deepEqual(
    sw.scope(() => Object.keys(stream.run({ x: [[0, 0]] }))),
    ['y'],
  );
  assert.equal(step(), 30);
  stream[Symbol.dispose]();
  assertFails(step, 'state', 'disposed');
  assert.deepEqual(liveMemory(), before);
});

test('state may grow, starts from a copy, and goes with its scope', () => {
  const before = liveMemory();
  sw.scope(() => {
    const graph = sw.graph({ x: { shape: [1] }, past: { shape: ['n'] } }, ({ x, past }) => ({
      present: sw.concat([past, x]),
      mean: past.mean(),
    }));
    const past = sw.tensor([2]);
    const streams = [1, 2].map(() => graph.withState({ past: 'present' }, { past }));
    past.set(0, 99);
    assert.deepEqual(
      [4, 6, 0].map((x) => streams[0].run({ x: [x] }).mean.item()),
      [2, 3, 4],
    );
    assert.equal(streams[1].run({ x: [0] }).mean.item(), 2);
    assertFails(() => graph.withState({ past: 'present' }), 'value', 'needs an initial value');
    assertFails(() => graph.withState({ present: 'past' }), 'value', 'one of [x, past]');
    assertFails(() => graph.withState({ x: 'y' }), 'value', 'one of [present, mean]');
  });
  assert.deepEqual(liveMemory(), before);
});

test('a typed array takes the one shape that fits its input', () => {
  sw.scope(() => {
    const shapeFed = (spec, x) => sw.graph({ x: spec }, ({ x }) => ({ x })).run({ x }).x.shape;
    const six = new Float32Array(6);
    assert.deepEqual(shapeFed({ shape: [1, 2, 3] }, six), [1, 2, 3]);
    assert.deepEqual(shapeFed({ shape: ['n', 2] }, six), [3, 2]);
    assert.deepEqual(shapeFed({ shape: [] }, new Float32Array(1)), []);
    assert.deepEqual(shapeFed({ dtype: 'float16', shape: [1, 'n'] }, new Uint16Array(2)), [1, 2]);
    assert.deepEqual(shapeFed({ dtype: 'bool', shape: [2, 1] }, new Uint8Array(2)), [2, 1]);
    for (const shape of [
      ['n', 'm'],
      ['n', 4],
      [2, 2],
      ['n', 0],
    ]) {
      assertFails(() => shapeFed({ shape }, six), 'shape', 'not float32[6]');
    }
    assertFails(() => shapeFed({ shape: [2, 3] }, new Int32Array(6)), 'dtype');
  });
});

test('a model becomes part of a graph, and outlives its own handle there', async () => {
  const before = liveMemory();
  const loaded = await sw.loadOnnx(smallModel);
  sw.scope(() => {
    const classify = (x) => loaded.run({ x: loaded.run({ x: x.divide(255) }).y.tile([1, 2]) }).y;
    const whole = sw.graph({ pixels: { dtype: 'uint8', shape: ['batch', 4] } }, ({ pixels }) => {
      const y = classify(pixels);
      assert.deepEqual(y.shape, ['batch', 2]);
      assert.deepEqual(loaded.run({ x: [[0, 0, 0, 0]] }).y.toArray(), [[0.5, 0.5]]);
      assertFails(() => loaded.run({ x: pixels }), 'dtype', "input 'x' must be float32[n, 4]");
      assertFails(() => loaded.run({ x: y }), 'shape', "input 'x'");
      return { best: y.max(1) };
    });
    const pixels = sw.arange(12, { dtype: 'uint8' }).reshape([3, 4]);
    const expected = classify(pixels).max(1);
    loaded.dispose();
    assert.ok(sw.allclose(whole.run({ pixels }).best, expected));
    assert.deepEqual(whole.withInputs({ pixels: { shape: [0, 4] } }).outputs.best.shape, [0]);
  });
  assert.deepEqual(liveMemory(), before);
});

test('a called model shares its weights, keeps its defaults, and computes float16 as it does alone', async () => {
  const size = 256;
  const loaded = await sw.loadOnnx(
    model({
      inputs: [
        value('x', 'float32', [1, size]),
        value('h', 'float16', ['n']),
        value('k', 'float32', []),
      ],
      weights: [
        tensor('w', 'float32', [size, size], Array(size * size).fill(1)),
        tensor('k', 'float32', [], [2]),
      ],
      nodes: [
        node('MatMul', ['x', 'w'], ['p']),
        node('Mul', ['p', 'k'], ['y']),
        node('Mul', ['h', 'h'], ['square']),
        node('Sqrt', ['square'], ['root']),
      ],
      outputs: [value('y', 'float32', [1, size]), value('root', 'float16', ['n'])],
    }),
  );
  sw.scope(() => {
    const { bytes } = sw.memory();
    const inputs = {
      x: { shape: [1, size] },
      h: { dtype: 'float16', shape: ['n'] },
      same: { shape: ['n'] },
    };
    const whole = sw.graph(inputs, ({ x, h }) => ({
      ...loaded.run({ x, h }),
      thrice: loaded.run({ x, h, k: 3 }, { outputs: ['y'] }).y,
    }));
    assert.ok(sw.memory().bytes - bytes < size * size);
    const feeds = { x: new Float32Array(size).fill(1), h: [1000], same: [0] };
    const { y, thrice, root } = whole.run(feeds);
    assert.deepEqual([y.max().item(), thrice.max().item(), root.item()], [512, 768, 1000]);
    assertFails(() => whole.run({ ...feeds, same: [0, 0] }), 'shape', 'but n is 1');
  });
  loaded.dispose();
});
