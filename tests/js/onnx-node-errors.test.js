// Nodes whose inputs or attributes contradict their operator, and what the error says.
import assert from 'node:assert/strict';
import { afterEach, test } from 'node:test';
import * as sw from 'stridewise';
import { graph, model, node, tensor, value } from '../support/onnx/build.js';
import { field, message } from '../support/onnx/protobuf.js';

await sw.init();
afterEach(() => assert.equal(sw.memory().bytes, 0));

const floats = (...shape) => ['float32', shape];
const ints = (...values) => ['int64', [values.length], values];
const branch = (...outputs) => ({ graph: graph({ outputs }) });
const image = floats(1, 2, 4, 4);
const filters = floats(3, 2, 3, 3);
const lstm = [floats(1, 1, 1), floats(1, 4, 1), floats(1, 4, 1)];
const flag = ['bool', []];

/** An operand is a dtype and a shape, and is a constant if it also has values. */
function ofNode(opType, operands, attributes, { outputs = ['y'], extra } = {}) {
  const named = operands.map((operand, i) => [`x${i}`, ...operand]);
  const names = named.map(([name]) => name);
  return model({
    inputs: named.filter((operand) => !operand[3]).map((operand) => value(...operand)),
    weights: named.filter((operand) => operand[3]).map((operand) => tensor(...operand)),
    nodes: [node(opType, names, outputs, attributes, { extra })],
  });
}

const rawAttribute = (...fields) => ({ extra: field(5, message(...fields)) });

const CASES = [
  [/kernel_shape \[2, 2\] does not match/, 'Conv', [image, filters], { kernel_shape: [2, 2] }],
  [/the bias \[4\] needs a value for each of 3 filters/, 'Conv', [image, filters, floats(4)]],
  [/1 to 3 spatial axes, but has rank 2/, 'Conv', [floats(1, 2), floats(3, 2)]],
  [/must have a float dtype, not int32/, 'Conv', [['int32', [1, 2, 4, 4]], filters]],
  [/would have size -/, 'ConvTranspose', [floats(1, 1, 2), floats(1, 1, 2)], { pads: [3, 3] }],
  [/int8, uint8 or a float, not int32/, 'MaxPool', [['int32', [1, 1, 4]]], { kernel_shape: [2] }],
  [/more than three axes/, 'MaxPool', [floats(1, 1, 2, 2, 2, 2)], { kernel_shape: [1, 1, 1, 1] }],
  [/the repeats \[2\] do not fit/, 'Tile', [floats(2, 2), ints(2)]],
  [/must have 1 elements, not 2/, 'Split', [floats(2), ints(1, 1)]],
  [/each needs an axis after those/, 'GatherND', [floats(2), ints(0, 1)], { batch_dims: 1 }],
  [/every index is out of range for axis 0 of size 0/, 'Gather', [floats(0), ['int64', [1]]]],
  [/A must be int8 or uint8, not float32/, 'MatMulInteger', [floats(1, 1), ['int8', [1, 1]]]],
  [/must have a channel axis/, 'InstanceNormalization', [floats(2), floats(2), floats(2)]],
  [/integers of at most 32 bits, not int64/, 'DequantizeLinear', [['int64', [2]], floats()]],
  [/axis 3 is out of range \[-2, 2\]/, 'Flatten', [floats(2, 2)], { axis: 3 }],
  [/blocksize must lie between/, 'DepthToSpace', [image], { blocksize: 0 }],
  [/cannot reshape/, 'DepthToSpace', [image], { blocksize: 2 }],
  [/cannot reshape/, 'SpaceToDepth', [image], { blocksize: 3 }],
  [/must have rank 2, not float32\[3\]/, 'EyeLike', [floats(3)]],
  [/must be 0 and 1, not 1 and 1/, 'ReverseSequence', [image, ints(1, 1)], { time_axis: 1 }],
  [/cannot reshape/, 'CenterCropPad', [image, ints(2)]],
  [/the depth must not be negative/, 'OneHot', [ints(0), ints(-1), floats(2)]],
  [/the values must be two/, 'OneHot', [ints(0), ints(1), floats(3)]],
  [
    /num_groups must be at least 1/,
    'GroupNormalization',
    [image, floats(2), floats(2)],
    { num_groups: 0 },
  ],
  [/cannot reshape/, 'GroupNormalization', [image, floats(3), floats(3)], { num_groups: 3 }],
  [/p must be 1 or 2, not 3/, 'LpNormalization', [image], { p: 3 }],
  [/p must be at least 1/, 'LpPool', [image], { p: 0, kernel_shape: [1, 1] }],
  [/size \[0\] must lie between/, 'LRN', [image], { size: 0 }],
  [/alpha must not be 0/, 'Celu', [image], { alpha: { float: 0 } }],
  [/needs integers/, 'BitwiseAnd', [image, image]],
  [/'direction' is missing/, 'BitShift', [ints(1), ints(1)]],
  [/must hold square matrices/, 'Det', [floats(2, 3)]],
  [/has 2 terms, for 1 operands/, 'Einsum', [floats(2)], { equation: 'i,i' }],
  [/only letters and one/, 'Einsum', [floats(2)], { equation: '...i...' }],
  [/'ij' does not fit operand 0/, 'Einsum', [floats(2)], { equation: 'ij' }],
  [/the output's 'j' must occur/, 'Einsum', [floats(2)], { equation: 'i->j' }],
  [/has size 3, but another with its label has 2/, 'Einsum', [floats(2, 3)], { equation: 'ii' }],
  [/end with its number of spatial axes/, 'GridSample', [image, floats(1, 2, 2, 3)]],
  [/4 or 5 entries, not 3/, 'AffineGrid', [floats(1, 2, 3), ints(1, 1, 2)]],
  [/sampling_ratio must lie/, 'RoiAlign', [image, floats(1, 4), ints(0)], { sampling_ratio: -1 }],
  [/pooled_shape \[2\] must have 2/, 'MaxRoiPool', [image, floats(1, 5)], { pooled_shape: [2] }],
  [/cannot reshape/, 'Col2Im', [floats(1, 4, 5), ints(3, 3), ints(2, 2)]],
  [/cannot reshape/, 'DeformConv', [image, filters, floats(1, 18, 3, 3)]],
  [/kernel_shape is required/, 'MaxUnpool', [image, ints(0)]],
  [/must have a float dtype, not int32/, 'RandomNormal', [], { shape: [2], dtype: 6 }],
  [/cannot draw -1 samples/, 'Multinomial', [floats(1, 2)], { sample_size: -1 }],
  [/without 3 for each direction/, 'LSTM', lstm, { activations: ['Tanh'] }],
  [
    /it has 1 outputs, but a branch has 2/,
    'If',
    [flag],
    { then_branch: branch('x0'), else_branch: branch('x0', 'x0') },
  ],
  [/outside any function/, 'Relu', [image], {}, rawAttribute(field(1, 'a'), field(21, 'b'))],
  [
    /'value_floats' ends in part of a float/,
    'Constant',
    [],
    {},
    rawAttribute(field(1, 'value_floats'), field(7, 'abcde'), field(20, 6)),
  ],
];

for (const [expected, opType, ...parts] of CASES) {
  test(`${opType}: ${expected.source}`, () =>
    assert.rejects(sw.loadOnnx(ofNode(opType, ...parts)), { message: expected }));
}

test('a node has only so many inputs', () =>
  assert.rejects(sw.loadOnnx(model({ nodes: [node('Sum', Array(70_000).fill('x'), ['y'])] })), {
    code: 'memory',
    message: /a node has more than \d+ inputs/,
  }));
