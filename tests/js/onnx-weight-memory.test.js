// Weights exist once and stay narrow. The heap never shrinks, so each model has a process of its own.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { graph, model, node, tensorHeader, value } from '../support/onnx/build.js';
import { field, message } from '../support/onnx/protobuf.js';

const MIB = 2 ** 20;
const MEASURE = `
  import { readFileSync } from 'node:fs';
  import * as sw from 'stridewise';
  await sw.init();
  const graph = await sw.loadOnnx(readFileSync(0));
  const feeds = { x: sw.ones([1, Number(process.argv[1])]), ids: sw.ones([2], { dtype: 'int64' }), c: true };
  graph.run(Object.fromEntries(graph.inputNames.map((name) => [name, feeds[name]])));
  console.log(sw.memory().heapBytes);`;

const TYPES = {
  float32: [1, 32],
  uint8: [2, 8],
  int8: [3, 8],
  float16: [10, 16],
  bfloat16: [16, 16],
  float8: [17, 8],
  int4: [22, 4],
};

function weight(name, type, shape) {
  const [code, bits] = TYPES[type];
  const bytes = Math.ceil((shape.reduce((count, size) => count * size, 1) * bits) / 8);
  return message(tensorHeader(name, code, shape), field(9, Buffer.alloc(bytes, 0x31)));
}

function checkHeap(depth, parts) {
  const inputs = [
    value('x', 'float32', ['n', depth]),
    value('ids', 'int64', ['n2']),
    value('c', 'bool', []),
  ];
  const vendor = field(8, message(field(1, 'com.microsoft'), field(2, 1)));
  const input = message(model({ inputs, ...parts }), vendor);
  const flags = ['--input-type=module', '--eval', MEASURE, String(depth)];
  const heap = Number(execFileSync(process.execPath, flags, { input, encoding: 'utf8' }));
  assert.ok(input.length > 16 * MIB);
  assert.ok(heap <= 1.2 * input.length + 8 * MIB, `${heap} bytes for a file of ${input.length}`);
}

const product = (from, to = 'y') => node('MatMul', ['x', from], [to]);
const tied = [
  node('Gather', ['w', 'ids'], ['rows']),
  node('Transpose', ['w'], ['turned']),
  product('turned'),
];
/** Nodes and weights that give the float32 `w`. */
const widened = (type, shape, axis) => {
  if (type === 'float32') return { nodes: [], weights: [weight('w', type, shape)] };
  const weights = [weight('q', type, shape)];
  if (type.endsWith('16')) return { nodes: [node('Cast', ['q'], ['w'], { to: 1 })], weights };
  const block_size = type === 'int4' ? 64 : 0;
  const groups = block_size ? shape.with(1 - axis, shape[1 - axis] / block_size) : [shape[axis]];
  const attributes = { axis: block_size ? 1 - axis : axis, block_size };
  weights.push(weight('s', 'float32', groups));
  return { nodes: [node('DequantizeLinear', ['q', 's'], ['w'], attributes)], weights };
};

for (const type of ['float32', 'float16', 'bfloat16', 'int8', 'float8', 'int4']) {
  // Panels must be padded for this many columns.
  const columns = (10_000 * 32) / TYPES[type][1] + 2;

  test(`one large ${type} weight exists once, though both branches of an If read it`, () => {
    const { nodes, weights } = widened(type, [512, columns], 1);
    const branch = (name) => ({ graph: graph({ nodes: [product('w', name)], outputs: [name] }) });
    nodes.push(node('If', ['c'], ['y'], { then_branch: branch('a'), else_branch: branch('b') }));
    checkHeap(512, { nodes, weights });
  });

  test(`a tied ${type} embedding exists once`, () => {
    const { nodes, weights } = widened(type, [columns, 512], 0);
    checkHeap(512, { nodes: [...nodes, ...tied], weights, outputs: ['y', 'rows'] });
  });
}

test('many weights of bytes leave no holes behind', () => {
  const names = Array.from({ length: 70 }, (_, i) => `w${i}`);
  checkHeap(500, {
    nodes: [
      node('DynamicQuantizeLinear', ['x'], ['bytes', 'scale', 'zero']),
      ...names.map((name) => node('MatMulInteger', ['bytes', name, 'zero'], [`y${name}`])),
    ],
    weights: names.map((name) => weight(name, 'int8', [500, 500])),
    outputs: names.map((name) => `y${name}`),
  });
});

test('4-bit weights that a look-up and a product share exist once', () => {
  const [N, K, block_size] = [70_001, 512, 32];
  const vendor = { domain: 'com.microsoft' };
  const sizes = node('Constant', [], ['sizes'], { value_ints: [N, K / 2] });
  checkHeap(K, {
    nodes: [
      sizes,
      node('Reshape', ['q', 'sizes'], ['table']),
      node('GatherBlockQuantized', ['table', 'ids', 's'], ['rows'], { block_size }, vendor),
      node('MatMulNBits', ['x', 'q', 's'], ['y'], { K, N, block_size }, vendor),
    ],
    weights: [
      weight('q', 'uint8', [N, K / block_size, 16]),
      weight('s', 'float32', [N, K / block_size]),
    ],
    outputs: ['y', 'rows'],
  });
});
