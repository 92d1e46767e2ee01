// Operators under a named batch size: what they infer, an empty batch, and float16.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as sw from 'stridewise';
import { model, node, tensor, value } from '../support/onnx/build.js';
import { randomSource } from '../support/onnx/random.js';

await sw.init();

const image = ['n', 4, 4, 6];
const ints = (...listed) => ({ listed });
const labels = { labelsOf: ['n'] };
const same = (names, ...rest) => names.split(' ').map((name) => [name, image, [image], ...rest]);

/** An operator, its result's shape, its operands (a shape is a float input) and its attributes. */
// prettier-ignore
const ROWS = [
  ...same('Elu Selu Celu Mish Swish Softsign Shrink ThresholdedRelu Atan Sinh Asinh Hardmax LpNormalization MeanVarianceNormalization'),
  ...same('LRN', { size: 3 }),
  ['CumProd', image, [image, ints(1)]],
  ['GroupNormalization', image, [image, [4], [4]], { num_groups: 2 }],
  ['InstanceNormalization', image, [image, [4], [4]]],
  ['Flatten', ['4*n', 24], [image], { axis: 2 }],
  ['DepthToSpace', ['n', 1, 8, 12], [image], { blocksize: 2 }],
  ['SpaceToDepth', ['n', 16, 2, 3], [image], { blocksize: 2 }],
  ['CenterCropPad', ['n', 4, 7, 2], [image, ints(7, 2)], { axes: [2, 3] }],
  ['EyeLike', ['n', 3], [['n', 3]]],
  ['ReverseSequence', image, [image, labels], { batch_axis: 0, time_axis: 1 }],
  ['OneHot', ['n', 5], [labels, ints(5), [2]]],
  ['GlobalAveragePool', ['n', 4, 1, 1], [image]],
  ['GlobalLpPool', ['n', 4, 1, 1], [image]],
  ['LpPool', ['n', 4, 3, 5], [image], { kernel_shape: [2, 2] }],
  ['Einsum', ['n', 3, 2], [['n', 2, 4], [3, 4]], { equation: 'bij,kj->bki' }],
  ['Det', ['n'], [['n', 2, 2]]],
  ['SoftmaxCrossEntropyLoss', ['n'], [['n', 3], labels], { reduction: 'none' }],
  ['GridSample', ['n', 4, 2, 3], [image, ['n', 2, 3, 2]]],
  ['RoiAlign', ['n', 4, 2, 1], [[2, 4, 4, 6], ['n', 4], labels], { output_height: 2, sampling_ratio: 2 }],
  ['MaxRoiPool', ['n', 4, 2, 1], [[3, 4, 4, 6], ['n', 5]], { pooled_shape: [2, 1] }],
  ['Col2Im', ['n', 2, 3, 3], [['n', 8, 4], ints(3, 3), ints(2, 2)]],
  ['DeformConv', ['n', 2, 3, 5], [image, [2, 4, 2, 2], ['n', 8, 3, 5]]],
  ['MaxUnpool', ['n', 1, 2], [['n', 1, 1], { labelsOf: ['n', 1, 1] }], { kernel_shape: [2] }],
];

function load(opType, operands, attributes, dtype) {
  const names = operands.map((_, i) => `x${i}`);
  const inputs = operands.flatMap((operand, i) =>
    operand.listed
      ? []
      : [value(names[i], operand.labelsOf ? 'int64' : dtype, operand.labelsOf ?? operand)],
  );
  const weights = operands.flatMap(({ listed }, i) =>
    listed ? [tensor(names[i], 'int64', [listed.length], listed)] : [],
  );
  return sw.loadOnnx(
    model({ opset: 26, inputs, weights, nodes: [node(opType, names, ['y'], attributes)] }),
  );
}

/** On values that float16 holds exactly. */
function run(graph, batch) {
  const random = randomSource(7);
  const feed = ({ dtype, shape }) => {
    const dims = shape.map((size) => (size === 'n' ? batch : size));
    const drawn =
      dtype === 'int64'
        ? random.tensor(dtype, dims, 0, 1)
        : random.tensor('float16', dims, -0.9, 1.9);
    return sw.astype(drawn, dtype);
  };
  return graph.run(
    Object.fromEntries(Object.entries(graph.inputs).map(([name, type]) => [name, feed(type)])),
  ).y;
}

test('a formula keeps its own numbers exact beside float16', async (t) => {
  const graph = await load('MeanVarianceNormalization', [[1, 1, 1, 2]], {}, 'float16');
  t.after(() => graph.dispose());
  const level = sw.scope(() => graph.run({ x0: [[[[3, 3]]]] }).y.toArray());
  assert.deepEqual(level.flat(3), [0, 0]);
});

for (const [opType, shape, operands, attributes] of ROWS) {
  test(`${opType} infers [${shape}], and takes an empty batch and float16`, async (t) => {
    const single = await load(opType, operands, attributes, 'float32');
    const half = await load(opType, operands, attributes, 'float16');
    t.after(() => [single, half].forEach((graph) => graph.dispose()));
    assert.deepEqual(half.outputs.y, { dtype: 'float16', shape });
    sw.scope(() => {
      assert.deepEqual(run(single, 0).shape, [0, ...shape.slice(1)]);
      const expected = run(single, 2);
      const largest = expected.abs().max().item();
      assert.ok(largest > 0);
      assert.ok(expected.subtract(run(half, 2)).abs().max().item() <= 2e-3 * largest);
    });
  });
}
