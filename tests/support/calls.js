// One valid call of every exported function and every method of a graph, found by trial, so that the
// tests of the boundary and the long run cover a new function without being told of it.
import assert from 'node:assert/strict';
import { model, node, tensor, value } from './onnx/build.js';

/** These take no tensor, take a function or give a promise. Their tests are written out. */
const APART = [
  'init',
  'loadOnnx',
  'fromNpz',
  'toNpz',
  'graph',
  'scope',
  'keep',
  'dispose',
  'engine',
  'memory',
  'onnxOperators',
];

export const smallModel = model({
  nodes: [node('MatMul', ['x', 'w'], ['h']), node('Softmax', ['h'], ['y'])],
  weights: [tensor('w', 'float32', [4, 2], [1, 2, 3, 4, 5, 6, 7, 8])],
  inputs: [value('x', 'float32', ['n', 4])],
});

/** New tensors and other operands, for `ARGUMENTS` to pick from. Call it inside a scope. */
export function operands(sw) {
  const x = sw.arange(1, 17).astype('float32').reshape([4, 4]);
  return {
    x,
    y: x.transpose(),
    row: x.at(0),
    ids: x.remainder(3).astype('int32'),
    mask: x.greater(5),
    pixels: x.astype('uint8'),
    file: x.toNpy(),
    weights: sw.toSafetensors({ x }),
    graph: sw.graph({ x: { shape: ['n', 4] } }, ({ x }) => ({ y: x.add(1).sum({ axis: 1 }) })),
  };
}

/** Each function takes the first of these that it accepts. Add one if a new function takes none. */
const ARGUMENTS = [
  ({ x }) => [x],
  ({ x }) => [x, [2, 8]],
  ({ x }) => [x, [1, 0]],
  ({ x }) => [x, [2, 4, 4]],
  ({ x, y }) => [x, y],
  ({ x, row }) => [x, row],
  ({ x, ids }) => [x, ids],
  ({ x }) => [x, 2],
  ({ x }) => [x, 'max'],
  ({ x }) => [x, 'int32'],
  ({ x }) => [x, { lower: [0, 1], upper: [4, 3], strides: [2, 1] }],
  ({ mask, x, y }) => [mask, x, y],
  ({ x, ids, y }) => [x, ids, y],
  ({ x, y }) => [[x, y]],
  ({ pixels }) => [pixels],
  ({ row }) => [row.at(0)],
  ({ file }) => [file],
  () => [[2, 3]],
  () => [[2, 3], 7],
];

/** Calls whose optional arguments trial would not find. */
const GIVEN = {
  arange: () => [1, 9, 2],
  at: ({ x, ids }) => [x, { start: 1, step: 2 }, null, ids],
  set: ({ x, row }) => [x, [[2, 0], ':'], row],
  clip: ({ x, y }) => [x, 3, y],
  transpose: ({ x }) => [x, [1, 0]],
  toTypedArray: ({ y }) => [y, new Float32Array(16)],
  linspace: () => [0, 1, 3],
  eye: () => [2, 3],
  einsum: ({ x, y }) => ['ij,jk', x, y],
  meshgrid: ({ row }) => [row, row],
  bincount: ({ ids }) => [ids.at(0)],
  searchsorted: ({ row, x }) => [row, x],
  oneHot: ({ ids }) => [ids, 3],
  conv: ({ x, y }) => [x.reshape([1, 2, 2, 4]), y.reshape([2, 2, 2, 2])],
  convTranspose: ({ x, y }) => [x.reshape([1, 2, 2, 4]), y.reshape([2, 2, 2, 2])],
  maxPool: ({ x }) => [x.reshape([1, 1, 4, 4]), 2],
  averagePool: ({ x }) => [x.reshape([1, 1, 4, 4]), 2],
  warpAffine: ({ x }) => [x, x.at('1:3, 1:'), [2, 3]],
  irfft: ({ x }) => [x.reshape([8, 2])],
  istft: ({ x }) => [x.reshape([2, 4, 2])],
  hannWindow: () => [4],
  resample: ({ x }) => [x, 3, 2],
  melFilters: () => [],
  randomInt: () => [[2, 3]],
  fromSafetensors: ({ weights }) => [weights],
  toSafetensors: ({ x }) => [{ x }],
  withState: ({ graph, x }) => [graph, { x: 'y' }, { x }],
  tensor: () => [[[1, 2], Float32Array.of(3, 4)]],
  run: ({ graph, x }) => [graph, { x }],
  profile: ({ graph, x }) => [graph, { x }],
  summary: ({ graph }) => [graph],
  withInputs: ({ graph }) => [graph, { x: { dtype: 'float32', shape: [{ min: 1, max: 9 }, 4] } }],
};

/** Options that must be given. */
const REQUIRED = { melFilters: { sampleRate: 8, nFft: 4, nMels: 2 }, randomInt: { high: 9 } };

/** Each option takes the first of these that it accepts. */
const OPTION_VALUES = [
  ...[1, 0, false, [2, 2], [0, 1, 0, 1]],
  ...'float32 none sum max edge nearest NCHW grey half_pixel floor'.split(' '),
];

/** `name` is a function, or a method of the graph that is the first argument. */
export function invoke(sw, name, args) {
  if (name in sw.Graph.prototype) return sw.Graph.prototype[name].call(...args);
  return sw[name](...args);
}

function failureOf(sw, name, argumentsOf) {
  try {
    sw.scope(() => void invoke(sw, name, argumentsOf(operands(sw))));
  } catch (error) {
    return error;
  }
}

/** The function names its options when it refuses an unknown one. */
function withOptions(sw, name, argumentsOf) {
  const using = (options) => (all) => [...argumentsOf(all), structuredClone(options)];
  const refusal = failureOf(sw, name, using({ unknown: 1 }));
  const known = /the options are (.*)/.exec(refusal?.message)?.[1].split(', ');
  if (!known) return { name, argumentsOf, options: [] };
  const chosen = { ...REQUIRED[name] };
  for (const option of known.filter((each) => !(each in chosen))) {
    const works = (each) => !failureOf(sw, name, using({ ...chosen, [option]: each }));
    chosen[option] = OPTION_VALUES.find(works);
  }
  return { name, argumentsOf: using(chosen), options: known };
}

export const functionNames = (sw) =>
  Object.keys(sw).filter((name) => /^[a-z]/.test(name) && !APART.includes(name));

/** For each: its `name`, `argumentsOf(operands)`, and the names of its `options`, which come last. */
export function validCalls(sw) {
  const methods = Object.entries(Object.getOwnPropertyDescriptors(sw.Graph.prototype))
    .filter(([name, { value }]) => value && name !== 'constructor')
    .map(([name]) => name);
  return [...functionNames(sw), ...methods].map((name) => {
    const candidates = name in GIVEN ? [GIVEN[name]] : ARGUMENTS;
    const isValid = (each) => !failureOf(sw, name, (all) => each(all).concat(REQUIRED[name] ?? []));
    const argumentsOf = candidates.find(isValid);
    assert.ok(argumentsOf, `${name} takes none of the arguments in tests/support/calls.js`);
    return withOptions(sw, name, argumentsOf);
  });
}

/** A result as plain data, without the times that a profile holds. */
export function plain(sw, result) {
  if (result instanceof sw.Tensor) return result.toObject();
  if (result instanceof sw.Graph) return result.summary();
  if (result instanceof sw.StatefulGraph) return plain(sw, result.state);
  if (ArrayBuffer.isView(result)) return result.slice();
  if (typeof result !== 'object' || result === null) return result;
  const entries = Object.entries(result).filter(([key]) => key !== 'ms');
  return entries.map(([key, each]) => [key, plain(sw, each)]);
}
