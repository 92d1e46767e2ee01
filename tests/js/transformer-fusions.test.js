// Each formula is spelt as exporters write it, with open sizes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as sw from 'stridewise';
import { assertClose } from '../support/onnx/compare.js';
import { randomSource } from '../support/onnx/random.js';
import { sketchModel } from '../support/onnx/sketch.js';

await sw.init();

const random = randomSource(1);
const SIZES = [
  { b: 2, s: 37, t: 41, bh: 8, one: 1 },
  { b: 1, s: 1, t: 5, bh: 4, one: 1 },
];
const LAYOUT = /^(Shape|Concat|Reshape|Transpose|Unsqueeze|Expand|Not|Where|Div)$/;

/** The operators that are left, once the results are seen to be unchanged. */
async function fused(inputs, write) {
  const bytes = sketchModel(inputs, (op) => ({ y: write(op) }));
  const [plain, graph] = [await sw.loadOnnx(bytes, { optimize: false }), await sw.loadOnnx(bytes)];
  for (const sizes of SIZES) {
    const feeds = {};
    for (const [name, [type, ...shape]] of Object.entries(inputs)) {
      const dims = shape.map((size) => sizes[size] ?? size);
      feeds[name] = random.tensor(type, dims, type === 'bool' ? 0 : -1, 1);
    }
    sw.scope(() =>
      assertClose(graph.run(feeds).y, plain.run(feeds).y.toObject(), { absolute: 1e-5 }, 'y'),
    );
  }
  const ops = graph.nodes.map(({ op }) => op);
  sw.dispose([plain, graph]);
  return ops;
}

test('RMS normalisation is recognised in each spelling', async () => {
  const mean = (op, axis = -1) =>
    op('Add', [op('ReduceMean', [op('Pow', ['x', 2]), [axis]]), 1e-5]);
  const root = (op, axis) => op('Sqrt', [mean(op, axis)]);
  for (const width of [6, 16]) {
    const inputs = { x: ['float32', 'b', 's', width] };
    const scaled = (write) =>
      fused(inputs, (op) => op('Mul', [random.tensor('float32', [width]), write(op)]));
    for (const write of [
      (op) => op('Div', ['x', root(op)]),
      (op) => op('Mul', ['x', op('Div', [1, root(op)])]),
      (op) => op('Mul', [op('Reciprocal', [root(op)]), 'x']),
      (op) => op('Mul', ['x', op('Pow', [mean(op), -0.5])]),
    ]) {
      assert.deepEqual(await scaled(write), ['RMSNormalization']);
    }
    assert.ok((await scaled((op) => op('Div', ['x', root(op, 1)]))).includes('Sqrt'));
    assert.ok((await scaled((op) => op('Mul', ['x', op('Div', [2, root(op)])]))).includes('Sqrt'));
  }
});

test('a rotary embedding is recognised, also where its angles may broadcast', async () => {
  const turn = (first, second) => (op) => {
    const half = (start) => op('Slice', ['x', [start], [start + 6], [-1]]);
    const turned = op('Concat', [op('Neg', [half(second)]), half(first)], { axis: -1 });
    return op('Add', [op('Mul', ['x', 'cos']), op('Mul', ['sin', turned])]);
  };
  const of = (x, angles) => ({
    x: ['float32', ...x],
    cos: ['float32', ...angles],
    sin: ['float32', ...angles],
  });
  for (const inputs of [
    of(['b', 3, 's', 12], ['one', 1, 's', 12]),
    of(['one', 3, 's', 12], ['b', 1, 1, 12]),
  ]) {
    assert.deepEqual(await fused(inputs, turn(0, 6)), ['RotaryEmbedding']);
    assert.ok((await fused(inputs, turn(6, 0))).includes('Neg'));
  }
});

test('a gated activation is unchanged as a chain', async () => {
  const inputs = { gate: ['float32', 'b', 's', 20], up: ['float32', 'b', 's', 20] };
  const ops = await fused(inputs, (op) =>
    op('Mul', [op('Mul', ['gate', op('Sigmoid', ['gate'])]), 'up']),
  );
  assert.deepEqual(ops, ['Sigmoid', 'Mul', 'Mul']);
});

const heads = (sharedHeads) => ({
  q: ['float32', 'b', 4, 's', 8],
  k: ['float32', 'b', sharedHeads, 't', 8],
  v: ['float32', 'b', sharedHeads, 't', 8],
  bias: ['float32', 'one', 4, 's', 't'],
  flags: ['bool', 'b', 1, 's', 't'],
});
const scores = (op, keys = 'k') =>
  op('MatMul', ['q', op('Transpose', [keys], { perm: [0, 1, 3, 2] })]);
const weigh = (op, given, values = 'v') => op('MatMul', [op('Softmax', [given]), values]);
const work = (ops) => ops.filter((op) => !LAYOUT.test(op));

test('attention takes in a Where on either side of its softmax, and a soft cap', async () => {
  const hidden = (op, fill) => op('Where', ['flags', fill, scores(op)]);
  for (const write of [
    (op) => weigh(op, hidden(op, -3)),
    (op) => weigh(op, hidden(op, -3e38)),
    (op) => weigh(op, op('Add', [op('Where', ['flags', scores(op), -3]), 'bias'])),
    (op) => weigh(op, op('Where', ['flags', op('Add', ['bias', scores(op)]), -3])),
    (op) => weigh(op, op('Mul', [op('Tanh', [op('Div', [scores(op), 3])]), 2])),
    (op) => op('MatMul', [op('Where', ['flags', 0, op('Softmax', [hidden(op, -Infinity)])]), 'v']),
  ]) {
    const ops = await fused(heads(4), write);
    assert.deepEqual(
      ops.filter((op) => op !== 'Not'),
      ['Transpose', 'Attention'],
    );
  }
  const filled = (op) =>
    op('MatMul', [op('Where', ['flags', 1, op('Softmax', [scores(op)])]), 'v']);
  assert.ok((await fused(heads(4), filled)).includes('Softmax'));
});

test('causal attention over repeated heads reads them once, and zeroes rows that see nothing', async () => {
  const ops = await fused(heads(2), (op) => {
    const sizes = (x, start, end) => op('Shape', [x], { start, end });
    const repeat = (x) => {
      const spread = op('Concat', [sizes(x, 0, 2), [2], sizes(x, 2, 4)], { axis: 0 });
      const merged = op('Concat', [sizes(x, 0, 1), [4], sizes(x, 2, 4)], { axis: 0 });
      return op('Reshape', [op('Expand', [op('Unsqueeze', [x, [2]]), spread]), merged]);
    };
    const mask = op('Where', [op('Trilu', ['flags'], { upper: 0 }), 0, -Infinity]);
    const weights = op('Softmax', [op('Add', [scores(op, repeat('k')), mask])]);
    return op('MatMul', [op('Where', [op('IsNaN', [weights]), 0, weights]), repeat('v')]);
  });
  assert.deepEqual(ops, ['Trilu', 'Where', 'Transpose', 'Attention']);
});

test('attention is recognised with its heads folded into the batch', async () => {
  const inputs = {
    q: ['float32', 'bh', 's', 8],
    k: ['float32', 'bh', 8, 't'],
    v: ['float32', 'bh', 't', 8],
    mask: ['float32', 'b', 1, 's', 't'],
  };
  const ops = await fused(inputs, (op) => {
    const flat = op('MatMul', ['q', 'k']);
    const sizes = op('Shape', ['mask'], { start: 2 });
    const before = (...parts) => op('Concat', [...parts, sizes], { axis: 0 });
    const split = op('Reshape', [flat, before(op('Shape', ['mask'], { end: 1 }), [4])]);
    return weigh(
      op,
      op('Reshape', [op('Add', [split, 'mask']), before(op('Shape', ['q'], { end: 1 }))]),
    );
  });
  assert.deepEqual(work(ops), ['Attention']);
});
