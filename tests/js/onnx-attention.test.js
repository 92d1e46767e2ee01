// The attention, recurrent and signal operators at their edges. Their ordinary results are compared
// with onnxruntime-web in onnx-operators.test.js.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as sw from 'stridewise';
import { model, node, value } from '../support/onnx/build.js';
import { assertClose } from '../support/onnx/compare.js';
import { field, message } from '../support/onnx/protobuf.js';
import { randomSource, tensorOf } from '../support/onnx/random.js';

await sw.init();

const random = randomSource(1);
const real = (...dims) => random.tensor('float32', dims);
const int32 = (...values) => tensorOf('int32', [values.length], values);
const int64 = (...values) => tensorOf('int64', [values.length], values);

/** One node, whose inputs are declared with `shapes` or else with unknown sizes. */
function load(name, inputs, attributes = {}, outputCount = 1, shapes = []) {
  const [, domain, opType] = /^(?:(.*)\.)?(.*)$/.exec(name);
  const names = inputs.map((input, i) => (input ? `x${i}` : ''));
  const outputs = Array.from({ length: outputCount }, (_, i) => `y${i}`);
  const declare = (input, i) =>
    input ? [value(names[i], input.type, shapes[i] ?? input.dims.map(() => null))] : [];
  const nodes = [node(opType, names, outputs, attributes, { domain })];
  const vendor = field(8, message(field(1, 'com.microsoft'), field(2, 1)));
  return sw.loadOnnx(
    message(model({ opset: 27, inputs: inputs.flatMap(declare), nodes, outputs }), vendor),
  );
}

async function run(name, inputs, attributes, outputCount) {
  const graph = await load(name, inputs, attributes, outputCount);
  const feeds = Object.fromEntries(inputs.flatMap((input, i) => (input ? [[`x${i}`, input]] : [])));
  try {
    return sw.scope(() => Object.values(graph.run(feeds)).map((result) => result.toObject()));
  } finally {
    graph.dispose();
  }
}

const GQA = 'com.microsoft.GroupQueryAttention';
const grouped = { num_heads: 2, kv_num_heads: 1 };
const heads = { q_num_heads: 2, kv_num_heads: 1 };
const decoding = (last, total, ...rest) => [
  real(1, 1, 32),
  null,
  null,
  real(1, 1, 3, 8),
  real(1, 1, 3, 8),
  int32(last),
  int32(total),
  ...rest,
];

/** Each operator on a batch of `b` and `s` positions, with the shapes of its results. */
// prettier-ignore
const sized = (b, s) => [
  ['Attention', [real(b, s, 16), real(b, s, 8), real(b, s, 3)], { ...heads, is_causal: 1 }, [[b, s, 6], [b, 1, s, 8]]],
  ['RotaryEmbedding', [real(b, s, 16), real(b, s, 4), real(b, s, 4)], { num_heads: 2 }, [[b, s, 16]]],
  ['RMSNormalization', [real(b, s, 8), real(8)], {}, [[b, s, 8]]],
  ['LinearAttention', [real(b, s, 4), real(b, s, 2), real(b, s, 3)], { ...heads, update_rule: 'linear' }, [[b, s, 6], [b, 1, 2, 3]]],
  ['TensorScatter', [real(b, 5, 2), real(b, s, 2)], {}, [[b, 5, 2]]],
  ['GRU', [real(s, b, 3), real(1, 6, 3), real(1, 6, 2)], { hidden_size: 2 }, [[s, 1, b, 2], [1, b, 2]]],
  ['RNN', [real(b, s, 3), real(1, 2, 3), real(1, 2, 2)], { layout: 1 }, [[b, s, 1, 2], [b, 1, 2]]],
  ['DFT', [real(b, s, 1)], {}, [[b, s, 2]]],
  ['com.microsoft.MultiHeadAttention', [real(b, s, 4), real(b, s, 4), real(b, s, 6)], { num_heads: 2 }, [[b, s, 6]]],
  ['com.microsoft.Attention', [real(b, s, 3), real(3, 12)], { num_heads: 2 }, [[b, s, 4], [2, b, 2, s, 2]]],
  ['com.microsoft.SkipLayerNormalization', [real(b, s, 8), real(b, s, 8), real(8)], {}, [[b, s, 8]]],
  [GQA, [real(b, s, 32), null, null, null, null, int32(...Array(b).fill(s - 1)), int32(s)], grouped, [[b, s, 16]]],
];

test('an empty batch or sequence gives empty results', async () => {
  for (const [name, inputs, attributes, shapes] of [...sized(0, 3), ...sized(2, 0)]) {
    const results = await run(name, inputs, attributes, shapes.length);
    assert.deepEqual([name, results.map(({ dims }) => dims)], [name, shapes]);
  }
});

test('named sizes reach the results', async () => {
  const named = (dims) => dims.map((size) => ({ 7: 'b', 11: 's' })[size] ?? size);
  for (const [name, inputs, attributes, shapes] of sized(7, 11)) {
    if (name === 'TensorScatter') continue;
    const declared = inputs.map((input) => input && named(input.dims));
    const graph = await load(name, inputs, attributes, shapes.length, declared);
    assert.deepEqual(
      [name, Object.values(graph.outputs).map(({ shape }) => shape)],
      [name, shapes.map(named)],
    );
    graph.dispose();
  }
});

test('float16 gives the float32 result, rounded', async () => {
  const convert = (type) => (input) =>
    input?.type.startsWith('float') ? sw.scope(() => sw.astype(input, type).toObject()) : input;
  for (const [name, inputs, attributes, shapes] of sized(2, 3)) {
    const halves = inputs.map(convert('float16'));
    const expected = await run(name, halves.map(convert('float32')), attributes, shapes.length);
    (await run(name, halves, attributes, shapes.length)).forEach((result, i) => {
      sw.scope(() =>
        assertClose(sw.tensor(result), convert('float16')(expected[i]), { ofLargest: 2e-3 }, name),
      );
    });
  }
});

test('malformed attributes, lengths and positions are errors', async () => {
  const qkv = [real(1, 2, 3, 4), real(1, 2, 3, 4), real(1, 2, 3, 4)];
  const QUANTIZED = 'com.microsoft.DynamicQuantizeLSTM';
  const bytes = (...dims) => random.tensor('int8', dims);
  const quantized = (depth, scales) => [
    ...[real(2, 1, depth), bytes(1, 3, 8), bytes(1, 2, 8), ...Array(5).fill(null)],
    ...[real(...scales), bytes(1), real(1), bytes(1)],
  ];
  const tables = [real(4, 2), real(4, 2)];
  // prettier-ignore
  const cases = [
    ['Attention', [real(1, 3, 8), real(1, 3, 8), real(1, 3, 8)], {}, /number of heads must be positive, not 0/],
    ['Attention', [real(1, 3, 7), real(1, 3, 8), real(1, 3, 8)], heads, /\[1, 3, 7\] does not split into 2 heads/],
    ['Attention', [real(1, 3, 3, 4), ...qkv.slice(1)], {}, /2 heads of the keys do not divide the queries' 3/],
    ['Attention', [...qkv, real(3, 4)], {}, /broadcast/],
    ['Attention', [...qkv, null, null, null, int64(4)], {}, /length of 4 is outside 0 to 3/],
    ['Attention', [...qkv, null, null, null, int64(1, 1)], {}, /must have 1 or 1 elements/],
    [GQA, decoding(4, 4), grouped, /cannot write 1 of 4 positions from 4 on/],
    [GQA, decoding(8, 9), grouped, /from 8 on, after a cache of 3/],
    [GQA, decoding(-5, 4), grouped, /from -5 on/],
    [GQA, decoding(3, 4, real(3, 4), real(3, 4)), { ...grouped, do_rotary: 1 }, /position 3 is outside the table of 3/],
    [GQA, decoding(3, 4, real(9, 5), real(9, 5)), { ...grouped, do_rotary: 1 }, /cannot turn 10 of each head's 8/],
    [GQA, decoding(3, 4), { ...grouped, do_rotary: 1 }, /is missing/],
    [GQA, decoding(3, 4), { ...grouped, k_quant_type: 'PER_TENSOR' }, /k_quant_type/],
    ['RotaryEmbedding', [qkv[0], ...tables, tensorOf('int64', [1, 3], [0, -1, 2])], {}, /position -1 is outside/],
    ['RotaryEmbedding', [qkv[0], ...tables, tensorOf('int64', [1, 3], [0, 1, 2])], { rotary_embedding_dim: 3 }, /cannot turn 3/],
    ['com.microsoft.RotaryEmbedding', [qkv[0], int64(2), ...tables], {}, /position 4 is outside/],
    ['TensorScatter', [real(1, 4, 2), real(1, 2, 2), int64(3)], {}, /cannot write 2 of 4 positions from 3 on/],
    ['TensorScatter', [real(1, 4, 2), real(1, 5, 2)], { mode: 'circular' }, /cannot write 5 of 4/],
    ['LinearAttention', [real(1, 3, 4), real(1, 3, 2), real(1, 3, 3)], heads, /takes a decay/],
    ['GRU', [real(2, 1, 3), real(1, 5, 3), real(1, 6, 2)], { hidden_size: 2 }, /weights must have shape \[\?, 6, \?\]/],
    ['GRU', [real(2, 1, 3), real(1, 6, 4), real(1, 6, 2)], { hidden_size: 2 }, /W, as panels, must have shape/],
    [QUANTIZED, quantized(3, [1, 7]), { hidden_size: 2 }, /scale or zero point must have shape \[1, 8\]/],
    [QUANTIZED, quantized(4, [1]), { hidden_size: 2 }, /reshape/i],
    [QUANTIZED, quantized(3, [1]).slice(0, -1), { hidden_size: 2 }, /is missing/],
    ['DFT', [real(2, 4, 3)], {}, /samples, 1 or 2/],
    ['DFT', [real(2, 4, 1), int64(0)], {}, /length must be from 1/],
    ['DFT', [real(2, 4, 1), null, int64(-1)], {}, /holds the parts/],
    ['STFT', [real(1, 9, 1), int64(0), real(4)], {}, /step must be from 1/],
    ['STFT', [real(1, 9, 1), int64(1), real(4), int64(5)], {}, /does not fit frames of 5/],
    ['MelWeightMatrix', [int64(4), int64(16), int64(100), real(), tensorOf('float32', [], [90])], {}, /outside the spectrum/],
  ];
  for (const [name, inputs, attributes, message] of cases) {
    await assert.rejects(run(name, inputs, attributes), { message });
  }
  assert.equal(sw.memory().bytes, 0);
});

test('a transform of a large prime length finds a tone', async () => {
  const length = 100_003;
  const tone = Array.from({ length }, (_, i) => Math.cos((2 * Math.PI * 77 * i) / length));
  const [{ data }] = await run('DFT', [tensorOf('float32', [1, length, 1], tone)], { onesided: 1 });
  data[2 * 77] -= length / 2;
  assert.ok(data.every((part) => Math.abs(part) < 0.05));
});
