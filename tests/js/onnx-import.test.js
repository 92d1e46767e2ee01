// The importer, on small models that are built here.
import assert from 'node:assert/strict';
import { afterEach, test } from 'node:test';
import * as sw from 'stridewise';
import { graph, model, node, tensor, tensorHeader, value } from '../support/onnx/build.js';
import { ONNX_DTYPES } from '../support/onnx/dtypes.js';
import { field, floatField, message, varint } from '../support/onnx/protobuf.js';
import { runOnce } from '../support/onnx/run.js';

await sw.init();
afterEach(() => assert.equal(sw.memory().bytes, 0));

const x = value('x', 'float32', ['n']);
const readWeight = async (weight) => (await runOnce(model({ weights: [weight] }))).y;
const packed = (tag, values) => field(tag, message(values.map(varint)));

test('raw data is read in every dtype, small or large', async () => {
  for (const dtype of Object.keys(ONNX_DTYPES)) {
    for (const length of [0, 3, 2047, 2048, 9001]) {
      const values = Array.from({ length }, (_, i) => i % (dtype === 'bool' ? 2 : 101));
      const loaded = await sw.loadOnnx(model({ weights: [tensor('y', dtype, [length], values)] }));
      sw.scope(() => {
        const { y } = loaded.run({});
        const bits = new ONNX_DTYPES[dtype].Array(y.toTypedArray().buffer);
        assert.deepEqual([y.dtype, Array.from(bits, Number)], [dtype, values]);
      });
      loaded.dispose();
    }
  }
});

test('typed fields are read packed, unpacked and in pieces', async () => {
  const cases = [
    ['int8', 5, [-128, -1, 127]],
    ['uint8', 5, [0, 1, 255]],
    ['int16', 5, [-32768, 0, 32767]],
    ['uint16', 5, [0, 1, 65535]],
    ['int32', 5, [-(2 ** 31), -1, 2 ** 31 - 1]],
    ['int64', 7, [-(2n ** 63n), -1n, 2n ** 53n + 1n]],
    ['uint32', 11, [0, 1, 2 ** 32 - 1]],
    ['uint64', 11, [0n, 1n, 2n ** 64n - 1n]],
    ['bool', 5, [0, 1, 256], [false, true, true]],
    ['float16', 5, [0x3c00, 0xc000, 0x7c00], [1, -2, Infinity]],
  ];
  for (const [dtype, tag, values, expected = values] of cases) {
    const pieces = [field(tag, values[0]), packed(tag, values.slice(1))];
    for (const data of [packed(tag, values), field(tag, values), pieces]) {
      assert.deepEqual(await readWeight(message(tensorHeader('y', dtype, [3]), data)), expected);
    }
  }
  const many = Array.from({ length: 1000 }, (_, i) => i / 4);
  const floats = [floatField(4, -1), field(4, Float32Array.from(many)), floatField(4, 7)];
  const doubles = field(10, Float64Array.from(many));
  assert.deepEqual(await readWeight(message(tensorHeader('y', 'float32', [1002]), floats)), [
    -1,
    ...many,
    7,
  ]);
  assert.deepEqual(await readWeight(message(doubles, tensorHeader('y', 'float64', [1000]))), many);
});

test('dims and lists of attributes may be packed', async () => {
  const weight = message(packed(1, [1, 2]), tensor('w', 'int32', [], [5, 6]));
  const perm = field(5, message(field(1, 'perm'), packed(8, [1, 0]), field(20, 7)));
  const nodes = [node('Transpose', ['w'], ['y'], {}, { extra: perm })];
  assert.deepEqual(await runOnce(model({ weights: [weight], nodes })), { y: [[5], [6]] });
});

test('an attribute may leave out a zero, or its type', async () => {
  for (const [fields, expected] of [
    [field(20, 2), 0n],
    [field(3, 7), 7n],
  ]) {
    const extra = field(5, message(field(1, 'value_int'), fields));
    const nodes = [node('Constant', [], ['y'], {}, { extra })];
    assert.deepEqual(await runOnce(model({ nodes })), { y: expected });
  }
});

test('Constant takes each kind of value', async () => {
  const cases = [
    [{ value_float: { float: 1.5 } }, 1.5],
    [{ value_floats: { floats: [1, 2] } }, [1, 2]],
    [{ value_int: -3 }, -3n],
    [{ value_ints: [] }, []],
    [{ value: { tensor: tensor('', 'uint8', [5000], Array(5000).fill(9)) } }, Array(5000).fill(9)],
  ];
  for (const [attributes, y] of cases) {
    assert.deepEqual(await runOnce(model({ nodes: [node('Constant', [], ['y'], attributes)] })), {
      y,
    });
  }
});

test('a weight that is also listed as an input need not be fed', async () => {
  const loaded = await sw.loadOnnx(
    model({
      inputs: [value('w', 'float32', [1]), x],
      weights: [tensor('w', 'float32', [1], [10]), tensorHeader('unused', 16, [1])],
      nodes: [node('Add', ['x', 'w'], ['y'])],
    }),
  );
  assert.deepEqual(Object.keys(loaded.inputs), ['x']);
  assert.deepEqual(
    sw.scope(() => loaded.run({ x: [1, 2] }).y.toArray()),
    [11, 12],
  );
  loaded.dispose();
});

test('inputs keep their sizes and names, and outputs are inferred', async () => {
  const loaded = await sw.loadOnnx(
    model({
      inputs: [
        value('x', 'int8', ['batch', 3, null, -1, '', '?']),
        value('any', 'bool'),
        value('one', 'int64', []),
      ],
      nodes: [node('Transpose', ['x'], ['y'])],
      outputs: [value('y', 'int8', ['stale'])],
    }),
  );
  assert.deepEqual(loaded.inputs.x.shape, ['batch', 3, null, null, null, null]);
  assert.deepEqual([loaded.inputs.any.shape, loaded.inputs.one.shape], [null, []]);
  assert.deepEqual(loaded.outputs.y, {
    dtype: 'int8',
    shape: [null, null, null, null, 3, 'batch'],
  });
  loaded.dispose();
});

test('optional inputs and outputs may be omitted', async () => {
  const weights = [tensor('max', 'float32', [], [2]), tensor('off', 'bool', [], [0])];
  const nodes = [
    node('Clip', ['x', '', 'max'], ['clipped']),
    node('Dropout', ['clipped', '', ''], ['y', '']),
    node('Dropout', ['x', '', 'off'], ['', 'mask']),
  ];
  const bytes = model({ inputs: [x], weights, nodes, outputs: ['y', 'mask'] });
  assert.deepEqual(await runOnce(bytes, { x: [-5, 5] }), { y: [-5, 2], mask: [true, true] });
});

test("Dropout's mask has the dtype of its input before opset 10", async () => {
  const nodes = [node('Dropout', ['x'], ['kept', 'y'], { ratio: { float: 0.9 } })];
  assert.deepEqual(await runOnce(model({ opset: 7, inputs: [x], nodes }), { x: [4, 5] }), {
    y: [0, 0],
  });
});

test('an output may be an input or a weight, and any text is a name', async () => {
  const bytes = model({
    inputs: [value('__proto__', 'float32', [])],
    weights: [tensor('größe 😀', 'int32', [], [3])],
    outputs: ['__proto__', 'größe 😀'],
  });
  const results = await runOnce(bytes, { ['__proto__']: 2 });
  assert.deepEqual(Object.entries(results), [
    ['__proto__', 2],
    ['größe 😀', 3],
  ]);
});

test('an output that is listed twice displaces no other, and leaks nothing', async () => {
  const nodes = [node('Neg', ['x'], ['y']), node('Abs', ['x'], ['z'])];
  const bytes = model({ nodes, inputs: [x], outputs: ['y', 'y', 'z'] });
  assert.deepEqual(await runOnce(bytes, { x: [3] }), { y: [-3], z: [3] });
});

test('branches use values and weights from any graph around them', async () => {
  const branch = (output, ...nodes) => ({ graph: graph({ nodes, outputs: [output] }) });
  const inner = node('If', ['b'], ['chosen'], {
    then_branch: branch('sum', node('Add', ['doubled', 'w'], ['sum'])),
    else_branch: branch('x'),
  });
  const outer = node('If', ['a'], ['y'], {
    then_branch: branch('chosen', node('Add', ['x', 'x'], ['doubled']), inner),
    else_branch: branch('sum', node('Mul', ['negated', 'w'], ['sum'])),
  });
  const bytes = model({
    inputs: [x, value('a', 'bool', []), value('b', 'bool', [1])],
    weights: [tensor('w', 'float32', [], [100])],
    nodes: [node('Neg', ['x'], ['negated']), outer],
  });
  for (const optimize of [true, false]) {
    const y = async (a, b) => (await runOnce(bytes, { x: [1, 2], a, b: [b] }, { optimize })).y;
    assert.deepEqual(await y(true, true), [102, 104]);
    assert.deepEqual(await y(true, false), [1, 2]);
    assert.deepEqual(await y(false, true), [-100, -200]);
  }
});

test('a tiny model that declares a huge constant allocates nothing huge', async () => {
  const { heapBytes } = sw.memory();
  const loaded = await sw.loadOnnx(
    model({
      weights: [tensor('shape', 'int64', [2], [30000, 30000])],
      nodes: [node('ConstantOfShape', ['shape'], ['zeros']), node('Exp', ['zeros'], ['y'])],
    }),
  );
  assert.deepEqual(loaded.outputs.y.shape, [30000, 30000]);
  assert.ok(sw.memory().heapBytes - heapBytes < 2 ** 22);
  loaded.dispose();
});
