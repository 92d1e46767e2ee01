// Where ONNX's specification, its tests and ONNX Runtime disagree. The values are ONNX Runtime's.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as sw from 'stridewise';
import { model, node, tensor, value } from '../support/onnx/build.js';
import { runOnce } from '../support/onnx/run.js';

await sw.init();

const floats = (shape, ...values) => ['float32', shape, values];
const ints = (...values) => ['int64', [values.length], values];

/** Runs one node on `x` and constants, of which an omitted one is `null`. Gives its last output. */
async function apply(opType, x, constants, attributes, outputs = ['y'], opset = undefined) {
  const names = constants.map((constant, i) => (constant ? `c${i}` : ''));
  const bytes = model({
    opset,
    inputs: [value('x')],
    weights: constants.flatMap((constant, i) => (constant ? [tensor(names[i], ...constant)] : [])),
    nodes: [node(opType, ['x', ...names], outputs, attributes)],
  });
  return (await runOnce(bytes, { x })).y;
}

test('Resize by a scale aligns corners with the rounded length', async () => {
  const resize = (x, scale, mode, coordinates = 'align_corners', region = null) =>
    apply('Resize', x, [region, floats([1], scale)], {
      mode,
      coordinate_transformation_mode: coordinates,
    });
  assert.deepEqual(await resize([0, 3, 6], 1.5, 'linear'), [0, 2, 4, 6]);
  assert.deepEqual(await resize([0, 1, 2, 3, 4, 5, 6], 0.5, 'nearest'), [0, 3, 6]);
  assert.deepEqual(await resize([0, 3, 6, 9, 12], 0.5, 'linear'), [0, 12]);
  const whole = floats([2], 0, 1);
  assert.deepEqual(
    await resize([0, 3, 6], 1.5, 'linear', 'tf_crop_and_resize', whole),
    [0, 2, 4, 6],
  );
});

test("Resize follows PyTorch's and TensorFlow's coordinates", async () => {
  const resize = (size, mode, coordinate_transformation_mode, opset) =>
    apply(
      'Resize',
      [0, 3, 6, 9],
      [floats([0]), floats([0]), ints(size)],
      { mode, coordinate_transformation_mode },
      ['y'],
      opset,
    );
  assert.deepEqual(await resize(1, 'linear', 'pytorch_half_pixel'), [0]);
  assert.deepEqual(await resize(2, 'linear', 'pytorch_half_pixel'), [1.5, 7.5]);
  assert.deepEqual(await resize(2, 'nearest', 'tf_half_pixel_for_nn', 11), [3, 9]);
});

test('the mean of an empty row that is normalised is NaN', async () => {
  assert.deepEqual(await apply('LayerNormalization', [[]], [floats([0])], {}, ['z', 'y']), [[NaN]]);
});

test('nearest Resize by a third takes the middle of each three', async () => {
  const x = [0, 1, 2, 3, 4, 5, 6, 7, 8];
  for (const nearest_mode of ['floor', 'ceil']) {
    assert.deepEqual(
      await apply('Resize', x, [null, floats([1], 1 / 3)], { nearest_mode }),
      [1, 4, 7],
    );
  }
});

test('Resize copies an input whose shape stays', async () => {
  assert.deepEqual(
    await apply('Resize', [0, 1, 2, 3], [null, floats([1], 1.2)], { mode: 'linear' }),
    [0, 1, 2, 3],
  );
});

test('a NaN or an infinity spoils only the resized values whose filter reaches it', async () => {
  for (const bad of [NaN, Infinity]) {
    const line = [0, 1, 2, 3, bad, 5, 6, 7];
    for (const [x, scales] of [
      [[line], [1, 2]],
      [line.map((entry) => [entry, 0]), [2, 1]],
      [[line.map((entry) => [entry, 0, 0])], [1, 2, 1]],
      [line.map((entry) => [entry, ...Array(69).fill(0)]), [2, 1]],
    ]) {
      const y = await apply('Resize', x, [null, floats([scales.length], ...scales)], {
        mode: 'cubic',
      });
      const all = y.flat(2);
      const resized = all.filter((_, i) => i % (all.length / 16) === 0);
      assert.deepEqual(
        resized.slice(13).map((entry) => entry.toFixed(2)),
        ['6.33', '6.81', '7.11'],
      );
      assert.equal(resized.filter(Number.isFinite).length, 8);
    }
  }
});

test('a pool takes a window that overhangs its image', async () => {
  const pool = (opType, x, attributes, opset) => apply(opType, [[x]], [], attributes, ['y'], opset);
  const wide = { kernel_shape: [3], strides: [3] };
  assert.deepEqual(await pool('MaxPool', [1, 2], wide), [[[2]]]);
  assert.deepEqual(await pool('AveragePool', [1, 2], wide), [[[1.5]]]);
  assert.deepEqual(await pool('AveragePool', [1, 2], { ...wide, count_include_pad: 1 }), [[[1.5]]]);
  assert.deepEqual(await pool('AveragePool', [1, 2], { ...wide, count_include_pad: 1 }, 11), [
    [[1]],
  ]);
  assert.deepEqual(await pool('MaxPool', [1, 2], { kernel_shape: [3] }), [[[]]]);
  await assert.rejects(pool('MaxPool', [1], { kernel_shape: [4] }), /a window of 4 does not fit/);
});

test('auto_pad places windows as ONNX Runtime does', async () => {
  const x = [[[1, 2, 3, 4, 5]]];
  const pool = (attributes) => apply('MaxPool', x, [], { kernel_shape: [2], ...attributes });
  assert.deepEqual(await pool({ auto_pad: 'SAME_UPPER', dilations: [2] }), [[[3, 4, 5, 4]]]);
  assert.deepEqual(await pool({ auto_pad: 'VALID', strides: [2], ceil_mode: 1 }), [[[2, 4, 5]]]);
  const eight = [[[1, 2, 3, 4, 5, 6, 7, 8]]];
  const apart = { auto_pad: 'SAME_UPPER', strides: [4], kernel_shape: [1] };
  const one = floats([1, 1, 1], 1);
  assert.deepEqual(await apply('AveragePool', eight, [], apart), [[[2, 6]]]);
  assert.deepEqual(await apply('Conv', eight, [one], apart), [[[2, 6]]]);
  assert.deepEqual(await apply('ConvTranspose', [[[1, 2]]], [one], apart), [[[1, 0, 0, 0, 2]]]);
});

test("ConvTranspose's output_shape may list the batch and channels", async () => {
  for (const output_shape of [[4], [1, 1, 4]]) {
    const attributes = { strides: [2], output_shape };
    const y = await apply('ConvTranspose', [[[1, 2]]], [floats([1, 1, 3], 1, 2, 3)], attributes);
    assert.deepEqual(y, [[[2, 5, 4, 6]]]);
  }
});

test('Concat passes over an empty operand whatever its other sizes', async () => {
  const rows = floats([2, 1], 1, 2);
  assert.deepEqual(await apply('Concat', [[]], [rows], { axis: 1 }), [[1], [2]]);
  await assert.rejects(apply('Concat', [[5]], [rows], { axis: 1 }), /does not fit/);
  assert.throws(() => sw.concat([[[]], [[1], [2]]], { axis: 1 }), /does not fit/);
});

test('the mean of nothing is 0 in a model, and NaN in a call', async () => {
  assert.deepEqual(await apply('ReduceMean', [[]], [ints(1)]), [[0]]);
  assert.ok(Number.isNaN(sw.scope(() => sw.mean([]).item())));
});

test('stash_type is the dtype of the statistics, and nothing else', async () => {
  const normalize = (outputs, stash_type) =>
    apply(
      'LayerNormalization',
      [1, 2 + 2 ** -12],
      [floats([2], 1, 1)],
      { stash_type, epsilon: { float: 0 } },
      outputs,
    );
  for (const stashType of [10, 11, 16])
    assert.deepEqual(await normalize(['y'], stashType), [-1, 1]);
  assert.deepEqual(await normalize(['z', 'y'], 10), [1.5]);
  assert.deepEqual(await normalize(['z', 'y'], 11), [1.5 + 2 ** -13]);
});

test('an odd integer exponent keeps the sign, however large', async () => {
  const exponents = ints(16777217, 16777218, 2n ** 53n + 1n, -(2n ** 63n) + 1n, 3);
  assert.deepEqual(await apply('Pow', [-1], [exponents]), [-1, 1, -1, -1, -1]);
  assert.deepEqual(await apply('Pow', [-1, -0.5, -2, 1], [ints(16777217)]), [-1, -0, -Infinity, 1]);
  assert.deepEqual(await apply('Pow', [-3, 0.5], [ints(3)]), [-27, 0.125]);
});

test('an empty list of axes squeezes all that can be', async () => {
  assert.deepEqual(await apply('Squeeze', [[7, 8]], [ints()]), [7, 8]);
});

test('NonZero takes a scalar for a vector', async () => {
  assert.deepEqual(await apply('NonZero', 7, []), [[0n]]);
});

test('the bounds of Clip are scalars, and finite by default', async () => {
  assert.equal(await apply('Clip', 7, [floats([1], 0), floats([1], 1)]), 1);
  assert.deepEqual(await apply('Clip', [-Infinity, Infinity], [floats([], 0)]), [
    0,
    2 ** 128 - 2 ** 104,
  ]);
});

test('a phase taken from an STFT is a number, also for a constant frame', async () => {
  const counts = [['int64', [], [20]], null, ['int64', [], [20]]];
  const [[frame], [silent]] = await apply('STFT', [Array(20).fill(-1), Array(20).fill(0)], counts);
  assert.equal(frame[0][0], -20);
  assert.ok(frame[0][1] > 0 && frame[0][1] < 1e-15);
  for (const [real, imaginary] of frame) assert.ok(!Number.isNaN(imaginary / real));
  assert.ok(silent.flat().every((part) => part === 0));
});

test('Split counts the outputs that are omitted', async () => {
  const x = [1, 2, 3, 4, 5, 6];
  assert.deepEqual(await apply('Split', x, [], {}, ['y', '', ''], 13), [1, 2]);
  assert.deepEqual(await apply('Split', x, [], {}, ['', 'y', ''], 11), [3, 4]);
  assert.deepEqual(await apply('Split', x, [ints(1, 5)], {}, ['y', '']), [1]);
  assert.deepEqual(await apply('Split', x, [], { num_outputs: 2 }, ['y', '']), [1, 2, 3]);
});

test('a linear Resize of integers truncates, but keeps a level', async () => {
  const resize = async (values) => {
    const weights = [tensor('x', 'uint8', [4], values), tensor('s', ...floats([1], 1.75))];
    const nodes = [node('Resize', ['x', '', 's'], ['y'], { mode: 'linear' })];
    return (await runOnce(model({ weights, nodes }))).y;
  };
  assert.deepEqual(await resize([0, 7, 9, 100]), [0, 2, 6, 8, 15, 67, 100]);
  for (const level of [1, 99, 255])
    assert.deepEqual(await resize(Array(4).fill(level)), Array(7).fill(level));
});

test("MaxUnpool's indices count in the shape that is asked for", async () => {
  const constants = [['int64', [1, 2, 1], [1, 3]], ints(1, 2, 3)];
  const y = await apply('MaxUnpool', [[[5], [6]]], constants, { kernel_shape: [2], strides: [2] });
  assert.deepEqual(y, [
    [
      [0, 5, 0],
      [6, 0, 0],
    ],
  ]);
});

test('a sequence of length 0 ends in a state of zeros', async () => {
  const weights = floats([1, 4, 1], 1, 1, 1, 1);
  const constants = [weights, weights, null, ['int32', [1], [0]], floats([1, 1, 1], 0.5)];
  assert.deepEqual(await apply('LSTM', [[[1]]], constants, {}, ['', 'y']), [[[0]]]);
});

test('a backward Slice clamps its start, and takes the largest integer for no end', async () => {
  const backward = (start, end) =>
    apply('Slice', [10, 20, 30, 40, 50], [ints(start), ints(end), ints(0), ints(-1)]);
  assert.deepEqual(await backward(3, 2n ** 63n - 1n), [40, 30, 20, 10]);
  assert.deepEqual(await backward(1, 2 ** 31 - 1), [20, 10]);
  assert.deepEqual(await backward(1, 2 ** 31 - 2), []);
  assert.deepEqual(await backward(3, -(2n ** 63n)), [40, 30, 20, 10]);
  assert.deepEqual(await backward(-99, -(2n ** 63n)), [10]);
});

test('noop_with_empty_axes skips the reduction, but not the step before it', async () => {
  const x = [
    [2, -3],
    [5, 7],
  ];
  for (const axes of [[], [ints()]]) {
    const reduce = (opType) => apply(opType, x, axes, { noop_with_empty_axes: 1 });
    assert.deepEqual(await reduce('ReduceSum'), x);
    assert.deepEqual((await reduce('ReduceSumSquare')).flat(), [4, 9, 25, 49]);
  }
});

test('Gemm transposes, scales and adds, in floats and integers', async () => {
  for (const to of [1, 7, 10, 11]) {
    const gemm = async (attributes) => {
      const weights = [
        tensor('m', 'float32', [2, 2], [1, 2, 3, 4]),
        tensor('n', 'float32', [2, 1], [10, 20]),
      ];
      const nodes = [
        node('Cast', ['m'], ['a'], { to }),
        node('Cast', ['n'], ['c'], { to }),
        node('Gemm', ['a', 'a', 'c'], ['sum'], attributes),
        node('Cast', ['sum'], ['y'], { to: 1 }),
      ];
      return (await runOnce(model({ nodes, weights }))).y.flat();
    };
    const scaled = { alpha: { float: 2 }, beta: { float: 0.5 }, transA: 1 };
    assert.deepEqual(await gemm(scaled), [25, 33, 38, 50]);
    assert.deepEqual(await gemm({ beta: { float: 0 }, transB: 1 }), [5, 11, 11, 25]);
  }
});
