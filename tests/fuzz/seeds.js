// The first inputs of each target.
import { readFileSync } from 'node:fs';
import { model, node, tensor, tensorHeader, value } from '../support/onnx/build.js';
import { field, message } from '../support/onnx/protobuf.js';
import { samples } from '../support/onnx/samples.js';

const ones = (name, ...shape) =>
  tensor(name, 'float32', shape, Array(shape.reduce((a, b) => a * b, 1)).fill(1));
const ints = (name, ...values) => tensor(name, 'int64', [values.length], values);

/** Nodes that each take the one before as their first input. */
function chain(shape, weights, ...steps) {
  const nameOf = (i) => (i === 0 ? 'x' : i === steps.length ? 'y' : `t${i}`);
  const nodes = steps.map(([opType, others = [], attributes], i) =>
    node(opType, [nameOf(i), ...others], [nameOf(i + 1)], attributes),
  );
  return model({ opset: 17, inputs: [value('x', 'float32', shape)], weights, nodes });
}

/** What only several nodes reach: fusions, symbolic contents, and work in place. */
// prettier-ignore
const chains = (n) => [
  chain([n, 2, 4, 4], [ones('w', 2, 2, 3, 3), ones('d', 2, 1, 1, 1), ones('c', 2), ints('p', 0, 0, 1, 1, 0, 0, 1, 1)],
    ['Pad', ['p']], ['Conv', ['w', 'c']], ['BatchNormalization', ['c', 'c', 'c', 'c']], ['Add', ['x']], ['Relu'],
    ['Conv', ['d'], { group: 2 }], ['MaxPool', [], { kernel_shape: [2, 2] }], ['GlobalAveragePool'], ['Flatten']),
  chain([n, 3, 4], [ones('w', 4, 4), ones('b', 4), ones('s')],
    ['MatMul', ['w']], ['Add', ['b']], ['Div', ['s']], ['Erf'], ['Add', ['s']], ['Mul', ['t2']], ['Mul', ['s']],
    ['Transpose', [], { perm: [0, 2, 1] }], ['MatMul', ['x']], ['Div', ['s']], ['Add', ['b']], ['Softmax']),
  model({
    opset: 13,
    inputs: [value('x', 'float32', [n, 4])],
    weights: [ones('g', 4), ones('e'), tensor('two', 'float32', [], [2])],
    nodes: [
      node('ReduceMean', ['x'], ['m'], { axes: [-1] }), node('Sub', ['x', 'm'], ['c']), node('Pow', ['c', 'two'], ['q']),
      node('ReduceMean', ['q'], ['v'], { axes: [-1] }), node('Add', ['v', 'e'], ['a']), node('Sqrt', ['a'], ['r']),
      node('Div', ['c', 'r'], ['z']), node('Mul', ['z', 'g'], ['s']), node('Add', ['s', 'g'], ['y']),
    ],
  }),
  model({
    inputs: [value('x', 'float32', [n, 4])],
    weights: [tensor('w', 'int8', [4, 2], Array(8).fill(3)), ones('k')],
    nodes: [
      node('DynamicQuantizeLinear', ['x'], ['q', 's', 'z']), node('MatMulInteger', ['q', 'w', 'z'], ['i']),
      node('Cast', ['i'], ['f'], { to: 1 }), node('Mul', ['s', 'k'], ['t']), node('Mul', ['f', 't'], ['y']),
    ],
  }),
  model({
    inputs: [value('x', 'float32', [n, 'm', 4])],
    weights: [ints('i', 1), ints('two', 2), ints('rest', -1)],
    nodes: [
      node('Shape', ['x'], ['s']), node('Gather', ['s', 'i'], ['g']), node('Mul', ['g', 'two'], ['d']),
      node('Concat', ['d', 'rest'], ['c'], { axis: 0 }), node('Reshape', ['x', 'c'], ['r']),
      node('Div', ['d', 'two'], ['h']), node('Slice', ['r', 'i', 'h'], ['e']),
      node('ConstantOfShape', ['s'], ['y']),
    ],
    outputs: ['y', 'e'],
  }),
];

const storedWeights = [
  message(tensorHeader('y', 'int32', [2]), field(5, [1, -1])),
  message(tensorHeader('y', 'float32', [520]), field(4, new Float32Array(520))),
  message(tensorHeader('y', 'float64', [1]), field(10, new Float64Array(1))),
].map((weight) => model({ weights: [weight] }));

function npyFiles() {
  const { readable, refused } = JSON.parse(
    readFileSync(new URL('../numpy/npy-files.json', import.meta.url), 'utf8'),
  );
  const files = [...readable.map(({ file }) => file), ...Object.values(refused)];
  return files.map((file) => Buffer.from(file, 'base64'));
}

export const seeds = {
  onnx: () => [
    ...['static', 'symbolic', 'constant'].flatMap(samples).map((sample) => sample.model),
    ...[1, 'n'].flatMap(chains),
    ...storedWeights,
  ],
  npy: npyFiles,
  index: () => [
    '1:-1',
    '..., ::-1, None, 0',
    ':, [0, 2]',
    'True, False',
    '[[0], [1]], :, [1, -1]',
    '[[True, False, True], [False, False, True]]',
    '-9223372036854775808:9223372036854775807:2147483648',
    '(0, 1), [],',
  ],
};
