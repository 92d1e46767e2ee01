// Where ONNX's specification, its tests and ONNX Runtime disagree: the table in docs/onnx.md.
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

test('Resize by a scale aligns corners with the rounded length, unless it blends down', async () => {
  const resize = (x, scale, mode, coordinates = 'align_corners', region = null) =>
    apply('Resize', x, [region, floats([1], scale)], {
      mode,
      coordinate_transformation_mode: coordinates,
    });
  assert.deepEqual(await resize([0, 3, 6], 1.5, 'linear'), [0, 2, 4, 6]);
  assert.deepEqual(await resize([0, 1, 2, 3, 4, 5, 6], 0.5, 'nearest'), [0, 3, 6]);
  assert.deepEqual(await resize([0, 3, 6, 9, 12], 0.5, 'linear'), [0, 8]);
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

test('auto_pad alone decides the size of the output', async () => {
  const x = [[[1, 2, 3, 4, 5]]];
  const pool = (attributes) => apply('MaxPool', x, [], { kernel_shape: [2], ...attributes });
  assert.deepEqual(await pool({ auto_pad: 'SAME_UPPER', dilations: [2] }), [[[2, 3, 4, 5, 4]]]);
  assert.deepEqual(await pool({ auto_pad: 'VALID', strides: [2], ceil_mode: 1 }), [[[2, 4]]]);
  const spread = { auto_pad: 'SAME_UPPER', strides: [2] };
  const [[row]] = await apply('ConvTranspose', [[[1, 2]]], [floats([1, 1, 1], 1)], spread);
  assert.equal(row.length, 4);
});

test('an empty list of axes squeezes nothing', async () => {
  assert.deepEqual(await apply('Squeeze', [[7]], [ints()]), [[7]]);
});

test('the non-zero elements of a scalar have no coordinates', async () => {
  assert.deepEqual(await apply('NonZero', 7, []), []);
});

test('a sequence of length 0 keeps its initial state', async () => {
  const weights = floats([1, 4, 1], 1, 1, 1, 1);
  const constants = [weights, weights, null, ['int32', [1], [0]], floats([1, 1, 1], 0.5)];
  assert.deepEqual(await apply('LSTM', [[[1]]], constants, {}, ['', 'y']), [[[0.5]]]);
});

test('a backward Slice clamps as ONNX says, not as Python does', async () => {
  const backward = (start, end) =>
    apply('Slice', [10, 20, 30, 40, 50], [ints(start), ints(end), ints(0), ints(-1)]);
  assert.deepEqual(await backward(3, 2n ** 63n - 1n), []);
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
