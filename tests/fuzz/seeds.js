// The first inputs of each target.
import { readFileSync } from 'node:fs';
import {
  graph,
  model,
  node,
  sparseTensor,
  tensor,
  tensorHeader,
  value,
} from '../support/onnx/build.js';
import { field, message, valuesOf } from '../support/onnx/protobuf.js';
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

const modelsOf = (form, options) => samples(form, options).map((sample) => sample.model);

/** A model's graph, taken apart. */
function partsOf(bytes) {
  const [body] = valuesOf(bytes, 7);
  const namesOf = (tag) => valuesOf(body, tag).map((port) => String(valuesOf(port, 1)[0]));
  const outputs = namesOf(12);
  const rebuilt = (nodes, ...functions) =>
    message(
      field(1, 10),
      field(
        7,
        graph({
          nodes,
          inputs: valuesOf(body, 11),
          weights: [...valuesOf(body, 5), ...CONTROLS],
          outputs: outputs.map(outer),
        }),
      ),
      field(8, [...valuesOf(bytes, 8), LOCAL_OPSET]),
      functions,
    );
  return {
    nodes: valuesOf(body, 1),
    inputs: namesOf(11),
    outputs,
    opsets: valuesOf(bytes, 8),
    rebuilt,
  };
}

const outer = (name) => `outer_${name}`;
const CONTROLS = [tensor('trips', 'int64', [], [2]), tensor('yes', 'bool', [], [1])];
const LOCAL_OPSET = message(field(1, 'local'), field(2, 1));
const counters = [value('trip', 'int64', []), value('on', 'bool', [])];
const call = (name, ...rest) => node(name, ...rest, { domain: 'local' });
const functionOf = (name, inputs, outputs, nodes, opsets, ...rest) =>
  field(
    25,
    message(
      field(1, name),
      field(4, inputs),
      field(5, outputs),
      field(7, nodes),
      field(9, opsets),
      field(10, 'local'),
      rest,
    ),
  );

/** Each puts a model's nodes inside something: a function, a branch, a loop. */
const NESTINGS = [
  ({ nodes, inputs, outputs, opsets, rebuilt }) =>
    rebuilt(
      [call('F', inputs, outputs.map(outer), {})],
      functionOf('F', inputs, outputs, nodes, opsets),
    ),
  ({ nodes, outputs, rebuilt }) => {
    const branch = { graph: graph({ nodes, outputs }) };
    const toss = node('RandomUniform', [], ['toss'], { shape: [1], seed: { float: 1 } });
    return rebuilt([
      toss,
      node('Cast', ['toss'], ['heads'], { to: 9 }),
      node('If', ['heads'], outputs.map(outer), { then_branch: branch, else_branch: branch }),
    ]);
  },
  ({ nodes, outputs, rebuilt }) => {
    const body = { graph: graph({ nodes, inputs: counters, outputs: ['on', ...outputs] }) };
    return rebuilt([node('Loop', ['trips', 'yes'], outputs.map(outer), { body })]);
  },
];

/** An attribute that takes the value of its function's attribute 'a'. */
const handedOn = (name) => ({
  extra: field(5, message(field(1, name), field(20, 2), field(21, 'a'))),
});
const nestedFunctions = message(
  model({ inputs: [value('x', 'float32', ['n2', 3])], nodes: [call('G', ['x'], ['y'], { a: 1 })] }),
  field(8, LOCAL_OPSET),
  functionOf(
    'F',
    ['x'],
    ['y'],
    [node('Softmax', ['x'], ['y'], {}, handedOn('axis'))],
    [field(2, 21)],
    field(11, message(field(1, 'a'), field(3, 0), field(20, 2))),
  ),
  functionOf(
    'G',
    ['x'],
    ['y'],
    [
      node('F', ['x'], ['t'], {}, { ...handedOn('a'), domain: 'local' }),
      call('F', ['t'], ['y'], {}),
    ],
    [field(2, 21), LOCAL_OPSET],
    field(6, 'a'),
  ),
);

/** Loops whose state grows: a tensor, a sequence, and a tensor through a loop within the loop. */
const carrying = (start, ...steps) => {
  const body = graph({
    nodes: steps,
    inputs: [...counters, field(1, 'state')],
    outputs: ['on', 'next'],
  });
  const loop = node('Loop', ['trips', 'yes', 'first'], ['y'], { body: { graph: body } });
  return model({
    inputs: [value('x', 'float32', ['n2', 3])],
    weights: CONTROLS,
    nodes: [node(start, ['x'], ['first']), loop],
  });
};
const lengthening = graph({
  nodes: [node('Concat', ['inner', 'x'], ['longer'], { axis: 0 })],
  inputs: [value('step', 'int64', []), value('go', 'bool', []), value('inner')],
  outputs: ['go', 'longer'],
});
const carriers = [
  carrying('Neg', node('Concat', ['state', 'x'], ['next'], { axis: 0 })),
  carrying(
    'SequenceConstruct',
    node('SequenceAt', ['state', 'trip'], ['last']),
    node('SequenceInsert', ['state', 'last'], ['next']),
  ),
  carrying('Neg', node('Loop', ['trip', '', 'state'], ['next'], { body: { graph: lengthening } })),
];

const storedWeights = [
  message(tensorHeader('y', 'int32', [2]), field(5, [1, -1])),
  message(tensorHeader('y', 'float32', [520]), field(4, new Float32Array(520))),
  message(tensorHeader('y', 'float64', [1]), field(10, new Float64Array(1))),
].map((weight) => model({ weights: [weight] }));

const sparseWeights = [[1], [[0, 1]]].map((indices) =>
  model({ extra: field(15, sparseTensor('y', [2, 3], [7], indices)) }),
);

const adding = graph({
  inputs: [value('sum'), value('element')],
  nodes: [node('Add', ['sum', 'element'], ['next'])],
  outputs: ['next', 'next'],
});
/** A Scan with lengths, inside a function that is given its body. */
const passedScan = message(
  model({
    opset: 8,
    weights: [ints('n', 1, 2), ones('s', 2), ones('x', 2, 3)],
    nodes: [call('F', ['n', 's', 'x'], ['y'], { a: { graph: adding } })],
  }),
  functionOf(
    'F',
    ['n', 's', 'x'],
    ['y'],
    [node('Scan', ['n', 's', 'x'], ['last', 'y'], { num_scan_inputs: 1 }, handedOn('body'))],
    [field(2, 8)],
  ),
);

function npyFiles() {
  const { readable, refused } = JSON.parse(
    readFileSync(new URL('../numpy/npy-files.json', import.meta.url), 'utf8'),
  );
  const files = [...readable.map(({ file }) => file), ...Object.values(refused)];
  return files.map((file) => Buffer.from(file, 'base64'));
}

export const seeds = {
  onnx: () => [
    ...['static', 'symbolic', 'constant'].flatMap((form) => modelsOf(form)),
    ...['float16', 'float64'].flatMap((floats) => modelsOf('static', { floats })),
    ...modelsOf('symbolic').map((sample, i) => NESTINGS[i % NESTINGS.length](partsOf(sample))),
    nestedFunctions,
    ...carriers,
    ...[1, 'n'].flatMap(chains),
    ...storedWeights,
    ...sparseWeights,
    passedScan,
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
