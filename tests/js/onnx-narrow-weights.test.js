// Weights of under 32 bits: their values, and products and look-ups that read them as they are.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as sw from 'stridewise';
import { model, node, tensor, tensorHeader, value } from '../support/onnx/build.js';
import { assertClose } from '../support/onnx/compare.js';
import { NARROW_TYPES, narrowTensor, randomNarrow } from '../support/onnx/narrow.js';
import { field, message } from '../support/onnx/protobuf.js';
import { randomSource, tensorOf } from '../support/onnx/random.js';
import { runOnce } from '../support/onnx/run.js';

await sw.init();

const toFloat = (from, to) => node('Cast', [from], [to], { to: 1 });
const range = (length, entry = (i) => i) => Array.from({ length }, (_, i) => entry(i));
const constant = (name, { type, dims, data }) => tensor(name, type, dims, data);
const VENDOR = { domain: 'com.microsoft' };
const withVendor = (parts) =>
  message(model(parts), field(8, message(field(1, VENDOR.domain), field(2, 1))));

test('every code of every narrow type is cast to its value', async () => {
  for (const [name, { bits, valueOf }] of Object.entries(NARROW_TYPES)) {
    const codes = range(Math.min(2 ** bits, 999), (i) => (bits === 16 ? (i * 64) % 65536 : i));
    // Three rows of odd length leave values of under 8 bits astride the rows.
    const rows = range(3, () => [...codes, 1]);
    const weights = [narrowTensor('w', name, [3, codes.length + 1], rows.flat())];
    const { y } = await runOnce(model({ nodes: [toFloat('w', 'y')], weights }));
    assert.deepEqual(
      y,
      rows.map((row) => row.map(valueOf)),
      name,
    );
  }
});

test('a narrow type may be a Constant, or lie in int32_data', async () => {
  const stored = message(tensorHeader('', 22, [3]), field(5, [0xf2, 0x08]));
  const nodes = [node('Constant', [], ['w'], { value: { tensor: stored } }), toFloat('w', 'y')];
  assert.deepEqual(await runOnce(model({ nodes })), { y: [2, -1, -8] });
});

test('GatherBlockQuantized gives zeros out of range, and widens only the rows it takes', async () => {
  const codes = range(4096 * 16, (i) => (i >> 4) % 7);
  for (const [table, bits] of [
    [
      tensor(
        'q',
        'uint8',
        [4096, 16],
        codes.map((code) => code + 128),
      ),
      8,
    ],
    [narrowTensor('q', 'int4', [4096, 16], codes), 4],
  ]) {
    const loaded = await sw.loadOnnx(
      withVendor({
        inputs: [value('ids', 'int32', ['n'])],
        weights: [
          table,
          tensor(
            's',
            'float32',
            [4096, 1],
            range(4096, () => 2),
          ),
        ],
        nodes: [
          node('GatherBlockQuantized', ['q', 'ids', 's'], ['y'], { bits, block_size: 16 }, VENDOR),
        ],
      }),
    );
    sw.scope(() => {
      const { y } = loaded.run({ ids: [3, 4096, -2, -4097] });
      assert.deepEqual(
        y.toArray(),
        [6, 0, 12, 0].map((entry) => range(16, () => entry)),
      );
    });
    const ops = loaded.nodes.map(({ op }) => op);
    assert.ok(ops.lastIndexOf('Gather') < ops.indexOf('DequantizeLinear'), String(ops));
    loaded.dispose();
  }
});

test("the rows of GatherBlockQuantized may share their blocks' scales", async () => {
  const one = 0x38;
  const bytes = withVendor({
    inputs: [value('ids', 'int64', ['n'])],
    weights: [
      narrowTensor(
        'q',
        'float8e4m3fn',
        [3, 32],
        range(96, () => one),
      ),
      tensor('s', 'float32', [1, 2], [2, 3]),
    ],
    nodes: [node('GatherBlockQuantized', ['q', 'ids', 's'], ['y'], { block_size: 16 }, VENDOR)],
  });
  assert.deepEqual(await runOnce(bytes, { ids: [2] }), { y: [range(32, (i) => (i < 16 ? 2 : 3))] });
});

test('QuantizeLinear saturates to the range of a narrow zero point', async () => {
  const quantizing = (type) =>
    model({
      inputs: [value('x')],
      weights: [tensor('s', 'float32', [], [1]), narrowTensor('z', type, [], [1])],
      nodes: [node('QuantizeLinear', ['x', 's', 'z'], ['q']), toFloat('q', 'y')],
    });
  const x = Float32Array.of(-99, 2, 99);
  assert.deepEqual(await runOnce(quantizing('int4'), { x }), { y: [-8, 3, 7] });
  assert.deepEqual(await runOnce(quantizing('uint4'), { x }), { y: [0, 3, 15] });
  await assert.rejects(sw.loadOnnx(quantizing('float8e5m2')), /dtype float8e5m2/);
});

/** Nodes and weights that make a float32 `w` of two axes, and its values. */
function randomWeights(random, type, shape) {
  const { weight, values } = randomNarrow(random, 'q', type, shape);
  if (NARROW_TYPES[type].bits === 16 || random.chance(0.1)) {
    return { nodes: [toFloat('q', 'w')], weights: [weight], values };
  }
  const axis = random.int(0, 1);
  const block_size = random.pick(0, 0, 16, 32, 48, 128, 5);
  const blocked = shape.map((size, i) => (i === axis ? Math.ceil(size / block_size) : size));
  const groups = block_size > 0 ? blocked : random.pick([], [shape[axis]]);
  const scales = random.tensor('float32', groups, 0.01, 0.1);
  const zeros = type.includes('int') && random.chance() && randomNarrow(random, 'z', type, groups);
  const groupOf = (i) => {
    const at = [Math.floor(i / shape[1]), i % shape[1]];
    if (block_size === 0) return groups.length > 0 ? at[axis] : 0;
    at[axis] = Math.floor(at[axis] / block_size);
    return at[0] * groups[1] + at[1];
  };
  return {
    nodes: [node('DequantizeLinear', ['q', 's', zeros ? 'z' : ''], ['w'], { axis, block_size })],
    weights: [weight, constant('s', scales), ...(zeros ? [zeros.weight] : [])],
    values: values.map(
      (q, i) => (q - (zeros ? zeros.values[groupOf(i)] : 0)) * scales.data[groupOf(i)],
    ),
  };
}

for (const type of Object.keys(NARROW_TYPES)) {
  test(`products and look-ups of ${type} weights follow their formula`, async () => {
    for (let seed = 0; seed < 24; seed++) {
      const random = randomSource(seed);
      const [depth, columns] = random.pick([7, 9], [33, 17], [64, 48], [131, 147], [1100, 33]);
      const transB = random.int(0, 1);
      const shape = transB ? [columns, depth] : [depth, columns];
      const { nodes, weights, values } = randomWeights(random, type, shape);
      const axis = random.pick(0, 0, 0, 1);
      nodes.push(node('Gemm', ['x', 'w'], ['y'], { transB }));
      nodes.push(node('Gather', ['w', 'ids'], ['picked'], { axis }));
      const inputs = [value('x'), value('ids', 'int64')];
      const graph = await sw.loadOnnx(model({ nodes, weights, inputs, outputs: ['y', 'picked'] }));
      sw.scope(() => {
        const w = sw.tensor(Float64Array.from(values)).reshape(shape);
        for (const rows of [1, 3, 6]) {
          const x = random.tensor('float32', [rows, depth], -1, 2);
          const ids = random.tensor('int64', [rows, 2], -shape[axis], shape[axis] - 1);
          const { y, picked } = graph.run({ x, ids });
          const close = (actual, expected) =>
            assertClose(
              actual,
              expected.astype('float32').toObject(),
              { ofLargest: 2e-5 },
              `seed ${seed}`,
            );
          close(y, sw.matmul(x, transB ? w.transpose() : w));
          close(picked, sw.take(w, ids, { axis }));
        }
      });
      graph.dispose();
    }
    assert.equal(sw.memory().bytes, 0);
  });
}

test('float16 weights keep their infinities, and take rows of any size', async () => {
  const product = (first, x) => {
    const codes = range(16, (i) => (i === 0 ? first : 0x3c00));
    const weights = [narrowTensor('q', 'float16', [2, 8], codes)];
    const nodes = [toFloat('q', 'w'), node('MatMul', ['x', 'w'], ['y'])];
    return runOnce(model({ nodes, weights, inputs: [value('x')] }), { x: Float32Array.from(x) });
  };
  const row = (first, rest) => ({ y: [first, ...range(7, () => rest)] });
  assert.deepEqual(await product(0x7c00, [1, 2]), row(Infinity, 3));
  assert.deepEqual(await product(0x0001, [2 ** 100, 0]), row(2 ** 76, 2 ** 100));
});

test('convolutions read narrow filters, and bytes where both operands were bytes', async () => {
  const random = randomSource(1);
  for (const type of ['float16', 'bfloat16', 'int8', 'uint8', 'int4', 'float8e4m3fn']) {
    for (const [filters, channels, group] of [
      [70, 30, 2],
      [9, 3, 1],
      [6, 1, 6],
    ]) {
      for (const quantizesInput of [false, true]) {
        const isQuantized = NARROW_TYPES[type].bits < 16;
        const weights = [
          randomNarrow(random, 'q', type, [filters, channels, 3, 3]).weight,
          constant('s', random.tensor('float32', [filters], 0.01, 0.1)),
          constant('b', random.tensor('float32', [filters])),
          tensor('step', 'float32', [], [0.02]),
          tensor('zero', 'uint8', [], [100]),
        ];
        const nodes = [
          isQuantized
            ? node('DequantizeLinear', ['q', 's'], ['w'], { axis: 0 })
            : toFloat('q', 'w'),
          node('QuantizeLinear', ['x', 'step', 'zero'], ['bytes']),
          node('DequantizeLinear', ['bytes', 'step', 'zero'], ['rounded']),
          node('Conv', [quantizesInput ? 'rounded' : 'x', 'w', 'b'], ['y'], {
            group,
            pads: [1, 0, 1, 2],
          }),
        ];
        const x = random.tensor('float32', [2, channels * group, 5, 4]);
        const bytes = model({ nodes, weights, inputs: [value('x', 'float32', x.dims)] });
        const expected = (await runOnce(bytes, { x }, { optimize: false })).y.flat(3);
        const graph = await sw.loadOnnx(bytes);
        sw.scope(() => {
          const wanted = tensorOf('float32', [2, filters, 5, 4], expected);
          assertClose(graph.run({ x }).y, wanted, { ofLargest: 1e-5 }, `${type} ${filters}`);
        });
        const multipliesBytes = quantizesInput && type.endsWith('int8') && channels > 1;
        assert.equal(graph.nodes.at(-1).op, multipliesBytes ? 'ConvInteger' : 'Conv');
        graph.dispose();
      }
    }
  }
});

test('a product between quantise and dequantise nodes is one node of bytes', async () => {
  const random = randomSource(2);
  const bytes = model({
    inputs: [value('x', 'int8', ['n', 40])],
    weights: [
      randomNarrow(random, 'q', 'int8', [19, 40]).weight,
      constant('s', random.tensor('float32', [19], 0.01, 0.02)),
      constant('b', random.tensor('float32', [19])),
      tensor('step', 'float32', [], [0.5]),
      tensor('wide', 'float32', [], [8]),
      tensor('zero', 'int8', [], [-7]),
    ],
    nodes: [
      node('DequantizeLinear', ['x', 'step', 'zero'], ['a']),
      node('DequantizeLinear', ['q', 's'], ['w'], { axis: 0 }),
      node('Gemm', ['a', 'w', 'b'], ['sum'], { transB: 1 }),
      node('Relu', ['sum'], ['positive']),
      node('QuantizeLinear', ['positive', 'wide', 'zero'], ['y']),
    ],
  });
  const x = random.tensor('int8', [5, 40], -128, 127);
  assert.deepEqual(await runOnce(bytes, { x }), await runOnce(bytes, { x }, { optimize: false }));
  const graph = await sw.loadOnnx(bytes);
  assert.deepEqual(
    graph.nodes.map(({ op }) => op),
    ['MatMulInteger'],
  );
  graph.dispose();
});

test('packed weights of the wrong size, and sizes that make no sense, are errors', async () => {
  const filled = (name, type, length) =>
    tensor(
      name,
      type,
      [length],
      range(length, () => 1),
    );
  const load = (opType, lengths, attributes) => {
    const weights = lengths.map((length, i) =>
      filled(`w${i}`, i === 1 ? 'float32' : 'uint8', length),
    );
    const names = ['x', ...lengths.map((_, i) => `w${i}`)];
    const all = { K: 32, N: 8, block_size: 16, ...attributes };
    const nodes = [node(opType, names, ['y'], all, VENDOR)];
    return sw.loadOnnx(withVendor({ nodes, weights, inputs: [value('x')] }));
  };
  (await load('MatMulNBits', [128, 16, 8])).dispose();
  await assert.rejects(
    load('MatMulNBits', [127, 16]),
    /B must have 128 elements, but has shape \[127\]/,
  );
  await assert.rejects(load('MatMulNBits', [128, 17]), /scales must have 16 elements/);
  await assert.rejects(load('MatMulNBits', [128, 16, 7]), /zero_points must have 8 elements/);
  await assert.rejects(
    load('MatMulNBits', [128, 16], { block_size: 0 }),
    /block_size must be from 1/,
  );
  await assert.rejects(load('MatMulNBits', [128, 16], { K: -1 }), /K must be from 1/);
  await assert.rejects(load('MatMulNBits', [128, 16], { bits: 3 }), /attribute MatMulNBits.bits/);
  await assert.rejects(
    load('MatMulBnb4', [127, 16], { quant_type: 1 }),
    /B must have 128 elements/,
  );
  await assert.rejects(load('MatMulBnb4', [128, 15], { quant_type: 1 }), /absmax must have 16/);
  const short = message(tensorHeader('w', 22, [3, 3]), field(9, new Uint8Array(4)));
  await assert.rejects(
    sw.loadOnnx(model({ nodes: [toFloat('w', 'y')], weights: [short] })),
    /needs 5 bytes, but has 4/,
  );
  assert.equal(sw.memory().bytes, 0);
});
