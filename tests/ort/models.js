// Small models with the traits that sessions must handle.
import { externalTensor, model, node, tensor, value } from '../support/onnx/build.js';

/** Plain bytes with a buffer of their own. */
const build = (parts) => new Uint8Array(model(parts));

/** The inputs and outputs are in no sorted order, and two have names that objects would reorder. */
export const arithmetic = build({
  inputs: [value('x', 'float32', ['batch', 2]), value('1', 'float32', [2])],
  nodes: [node('Add', ['x', '1'], ['sum']), node('Mul', ['x', '1'], ['0'])],
  outputs: [value('sum', 'float32', ['batch', 2]), value('0', 'float32', ['batch', 2])],
});

export const identity = (dtype, shape) =>
  build({
    inputs: [value('x', dtype, shape)],
    nodes: [node('Identity', ['x'], ['y'])],
    outputs: [value('y', dtype, shape)],
  });

/** Its output's size depends on the data, and has a name all the same. */
export const nonZero = build({
  inputs: [value('x', 'float32', ['n'])],
  nodes: [node('NonZero', ['x'], ['y'])],
  outputs: [value('y', 'int64', [1, 'found'])],
});

/** Older exporters list each weight as an input too. */
export const weightAsInput = build({
  inputs: [value('x', 'float32', [2]), value('w', 'float32', [2])],
  weights: [tensor('w', 'float32', [2], [10, 20])],
  nodes: [node('Add', ['x', 'w'], ['y'])],
  outputs: [value('y', 'float32', [2])],
});

export const withSequence = build({
  inputs: [value('x', 'float32', [2])],
  nodes: [node('SequenceConstruct', ['x'], ['list']), node('Neg', ['x'], ['y'])],
  outputs: ['list', value('y', 'float32', [2])],
});

/** Its output's type is left to inference. */
export const undeclared = build({
  inputs: [value('x', 'float32', ['n', 3])],
  nodes: [node('Transpose', ['x'], ['y'])],
});

export const gather = build({
  inputs: [value('x', 'int64', ['n'])],
  weights: [tensor('table', 'float32', [3], [5, 6, 7])],
  nodes: [node('Gather', ['table', 'x'], ['y'])],
  outputs: [value('y', 'float32', ['n'])],
});

export const externalWeights = new Uint8Array(new Float32Array([10, 20]).buffer);

export const external = (location) =>
  build({
    inputs: [value('x', 'float32', [2])],
    weights: [externalTensor('w', 'float32', [2], { location, offset: 0, length: 8 })],
    nodes: [node('Add', ['x', 'w'], ['y'])],
    outputs: [value('y', 'float32', [2])],
  });

export const unknownOperators = build({
  inputs: [value('x', 'float32', [2])],
  nodes: [node('Frobnicate', ['x'], ['t']), node('Twiddle', ['t'], ['y'])],
  outputs: [value('y', 'float32', [2])],
});

export const HEADS = 2;
export const HEAD_SIZE = 16;

/** A decoder's step: it appends a token to a key-value cache, and attends to all of the cache. */
export const decoder = build({
  inputs: [
    value('token', 'float32', ['batch_size', HEADS, 1, HEAD_SIZE]),
    value('past', 'float32', ['batch_size', HEADS, 'past_length', HEAD_SIZE]),
  ],
  nodes: [
    node('Concat', ['past', 'token'], ['present'], { axis: 2 }),
    node('Transpose', ['present'], ['keys'], { perm: [0, 1, 3, 2] }),
    node('MatMul', ['token', 'keys'], ['scores']),
    node('Softmax', ['scores'], ['weights']),
    node('MatMul', ['weights', 'present'], ['logits']),
  ],
  outputs: [
    value('logits', 'float32', ['batch_size', HEADS, 1, HEAD_SIZE]),
    value('present', 'float32', ['batch_size', HEADS, 'past_length + 1', HEAD_SIZE]),
  ],
});
