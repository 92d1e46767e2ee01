// Models that must not load, and what the error says.
import assert from 'node:assert/strict';
import { afterEach, test } from 'node:test';
import * as sw from 'stridewise';
import { graph, model, node, tensor, tensorHeader, value } from '../support/onnx/build.js';
import { field, message, varint } from '../support/onnx/protobuf.js';

await sw.init();
afterEach(() => assert.equal(sw.memory().bytes, 0));

const x = value('x', 'float32', [2]);
const ofNodes = (...nodes) => model({ inputs: [x], nodes });
const refuses = (bytes, message, code = 'model') =>
  assert.rejects(sw.loadOnnx(bytes), { name: 'TensorError', code, message });
const lacks = (bytes, unsupported) =>
  assert.rejects(sw.loadOnnx(bytes), { code: 'model', unsupported });

test('one error lists all that is unsupported, subgraphs included', async () => {
  const branch = (opType) => ({
    graph: graph({ nodes: [node(opType, ['x'], ['t'])], outputs: ['t'] }),
  });
  const body = graph({
    inputs: [value('i')],
    nodes: [node('Inner', ['i'], ['t'])],
    outputs: ['t'],
  });
  const map = message(field(1, 'table'), field(2, field(5, '')));
  const sparse = message(field(1, 'sparse'), field(2, field(8, '')));
  const bytes = model({
    inputs: [x, value('words', 8), map, sparse, value('flag', 'bool', [])],
    weights: [tensorHeader('complex', 14, [0])],
    nodes: [
      node('Twice', ['x'], ['a']),
      node('Twice', ['a'], ['b']),
      node('Relu', ['complex'], ['c'], { alpha: 1, beta: 2 }),
      node('Relu', ['sparse'], ['d'], {}, { domain: 'com.example' }),
      node('Cast', ['x'], ['e'], { to: 15 }),
      node('Outer', [], ['f'], { body: { graph: body } }),
      node('Gelu', ['x'], ['g'], { approximate: 'roughly', fast: 1 }),
      node('If', ['flag'], ['y'], { then_branch: branch('Then'), else_branch: branch('Else') }),
      node('Unread', ['x'], ['dead']),
    ],
    outputs: [...'bcdefgy'],
  });
  const expected = [
    'attribute Gelu.approximate = roughly',
    'attribute Gelu.fast',
    'attribute Relu.alpha',
    'attribute Relu.beta',
    'dtype complex128',
    'dtype complex64',
    'dtype string',
    'operator Else',
    'operator Inner',
    'operator Outer',
    'operator Then',
    'operator Twice',
    'operator com.example.Relu',
    'type map',
    'type sparse tensor',
  ];
  const error = await sw.loadOnnx(bytes).catch((thrown) => thrown);
  assert.ok(error instanceof sw.UnsupportedModelError && error instanceof sw.TensorError);
  assert.deepEqual([error.code, error.unsupported], ['model', expected]);
  assert.deepEqual([error.inputs.x, error.inputs.words], [{ dtype: 'float32', shape: [2] }, null]);
  assert.equal(
    error.message,
    `loadOnnx: the model needs what is not supported: ${expected.join('; ')}`,
  );
});

test('operators and attributes belong to their opsets', async () => {
  const at = (opset, ...nodes) => model({ opset, inputs: [x], nodes });
  await lacks(at(30, node('Relu', ['x'], ['y'])), ['opset 30 (the latest is 29)']);
  await lacks(at(28, node('Cast', ['x'], ['y'], { to: 28 })), ['dtype float6e3m2']);
  const mean = node('ScatterND', ['x', 'x', 'x'], ['y'], { reduction: 'mean' });
  await lacks(at(28, mean), ['attribute ScatterND.reduction = mean']);
  await lacks(at(14, node('CastLike', ['x', 'x'], ['y'])), ['operator CastLike in opset 14']);
  await lacks(at(14, node('Shape', ['x'], ['y'], { start: 1 })), ['attribute Shape.start']);
  const cast = node('Cast', ['x'], ['y'], { to: 1, saturate: 1, round_mode: 'up' });
  await lacks(at(18, cast), ['attribute Cast.round_mode', 'attribute Cast.saturate']);
  await lacks(at(23, cast), ['attribute Cast.round_mode']);
  const range = node('Range', ['x', 'x', 'x'], ['y'], { stash_type: 1 });
  await lacks(at(26, range), ['attribute Range.stash_type']);
});

test("a refusal does not hide the node's other attributes", async () => {
  const cases = [
    ['Cast', 1, { to: 16 }, 'dtype bfloat16'],
    ['ConstantOfShape', 1, { value: { tensor: tensorHeader('', 16, [1]) } }, 'dtype bfloat16'],
    ['BatchNormalization', 5, { training_mode: 1 }, 'training mode in BatchNormalization'],
    ['LSTM', 3, { activations: ['Tanh', 'Mish', 'Tanh'] }, 'attribute LSTM.activations = Mish'],
  ];
  for (const [opType, inputCount, attributes, feature] of cases) {
    const refused = node(opType, Array(inputCount).fill('x'), ['y'], { ...attributes, odd: 1 });
    await lacks(ofNodes(refused), [feature, `attribute ${opType}.odd`].sort());
  }
});

test('training mode is refused', async () => {
  const nodes = [node('Dropout', ['x', '', 'training'], ['y'])];
  const on = tensor('training', 'bool', [], [1]);
  await lacks(model({ inputs: [x], weights: [on], nodes }), ['training mode in Dropout']);
  const normalize = node('BatchNormalization', Array(5).fill('x'), ['y'], { training_mode: 1 });
  await lacks(ofNodes(normalize), ['training mode in BatchNormalization']);
});

test('what is served in place of a model is named', async () => {
  await refuses(new Uint8Array(0), /the file is empty/);
  await refuses(Buffer.from('<!DOCTYPE html><title>Not found</title>'), /an HTML page/);
  await refuses(Buffer.from('\ufeff\n  <html></html>'), /an HTML page/);
  await refuses(
    Buffer.from('version https://git-lfs.github.com/spec/v1\noid sha256:0\n'),
    /Git LFS pointer/,
  );
  await refuses(Buffer.from('{"error":"no such model"}'), /not an ONNX model/);
  await refuses(Buffer.from('PK\x03\x04'), /not an ONNX model/);
});

test('a model cut at any byte is named as truncated', async () => {
  const weights = [tensor('w', 'float32', [520], Array(520).fill(1))];
  const bytes = model({ weights, nodes: [node('Relu', ['w'], ['y'])] });
  for (let length = 1; length < bytes.length; length++) {
    await refuses(bytes.subarray(0, length), /truncated/);
  }
});

test('a malformed graph is refused, naming the place', async () => {
  await refuses(ofNodes(node('Relu', ['z'], ['y'])), /Relu node 'y': nothing defines 'z'/);
  await refuses(ofNodes(node('Relu', ['y'], ['y'])), /a cycle through 'y'/);
  await refuses(
    ofNodes(node('Relu', ['x'], ['y']), node('Neg', ['x'], ['y'])),
    /'y' is defined twice/,
  );
  await refuses(ofNodes(), /output 'y': nothing defines 'y'/);
  await refuses(
    ofNodes(node('Add', ['x'], ['y'], {}, { name: 'sum' })),
    /'sum': it needs 2 inputs, but has 1/,
  );
  await refuses(ofNodes(node('Relu', ['x'], ['y', 'z'])), /at most 1 outputs, but has 2/);
  await refuses(ofNodes(node('Add', ['', 'x'], ['y'])), /input 0 may not be omitted/);
  await refuses(ofNodes(node('Cast', ['x'], ['y'])), /the attribute 'to' is missing/);
  await refuses(ofNodes(node('Cast', ['x'], ['y'], { to: 'FLOAT' })), /'to' must be an int/);
  const again = field(5, message(field(1, 'to'), field(3, 6)));
  await refuses(
    ofNodes(node('Cast', ['x'], ['y'], { to: 1 }, { extra: again })),
    /'to' is given twice/,
  );
  await refuses(model({ inputs: [x], outputs: [] }), /the graph has no outputs/);
});

test('a tensor must hold the elements that it declares', async () => {
  const { heapBytes } = sw.memory();
  const ofWeight = (...fields) => model({ weights: [message(fields)] });
  await refuses(
    ofWeight(tensor('y', 'int16', [3], [1, 2])),
    /weight 'y': .* needs 6 bytes, but has 4/,
  );
  await refuses(
    ofWeight(tensorHeader('y', 'int64', [1]), field(7, [1, 2])),
    /needs 8 bytes, but has 16/,
  );
  await refuses(
    ofWeight(tensorHeader('y', 'float32', [2 ** 29])),
    /needs 2147483648 bytes, but has 0/,
  );
  await refuses(ofWeight(tensorHeader('y', 'float32', [-1])), /the size -1/);
  await refuses(ofWeight(tensorHeader('y', 'float32', [2 ** 32, 2 ** 32])), /at most/, 'memory');
  await refuses(ofWeight(tensorHeader('y', 'float32', Array(17).fill(1))), /rank 17/, 'memory');
  assert.equal(sw.memory().heapBytes, heapBytes);
});

test('a length that would wrap a 32-bit pointer is refused', async () => {
  for (const length of [2 ** 32 - 8, 2 ** 32 + 1, -1]) {
    await refuses(
      ofNodes(message(varint(10), varint(length), Buffer.from('x'))),
      /truncated or corrupt/,
    );
  }
});

test('subgraphs nest only so deep', async () => {
  const nested = (depth, opType) => {
    let inner = graph({ outputs: ['x'] });
    for (let level = 0; level < depth; level++) {
      const branches = {
        then_branch: { graph: inner },
        else_branch: { graph: graph({ outputs: ['x'] }) },
      };
      const parts = { nodes: [node(opType, ['c'], ['y'], branches)] };
      if (level === depth - 1) return model({ ...parts, inputs: [x, value('c', 'bool', [])] });
      inner = graph(parts);
    }
  };
  (await sw.loadOnnx(nested(16, 'If'))).dispose();
  await refuses(nested(17, 'If'), /deeper than the limit of 16/, 'memory');
  await refuses(nested(500, 'Loop'), /deeper than the limit of 16/, 'memory');
});

test('a model has only so many nodes', async () => {
  const nodes = Buffer.concat(Array(500_001).fill(field(1, field(4, 'Det'))));
  await refuses(model({ extra: nodes }), /more nodes than the limit of 500000/, 'memory');
});
