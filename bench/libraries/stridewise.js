/** @import { Input, Library, Row, Task } from '../types.js' */
import * as sw from 'stridewise';
import { feedsInTurn } from './feeds.js';
import * as recipes from './stridewise-recipes.js';

await sw.init({ threads: Number(new URL(import.meta.url).searchParams.get('threads') ?? 1) });

/** @param {sw.Tensor} view */
function materialise(view) {
  const copy = view.copy();
  view.dispose();
  return copy;
}

/** @type {((x: sw.Tensor) => sw.Tensor)[]} */
const CHAIN = [
  (x) => sw.multiply(x, 1.5),
  (x) => sw.add(x, 0.25),
  (x) => sw.abs(x),
  (x) => sw.sqrt(x),
  (x) => sw.subtract(x, 0.5),
  (x) => sw.multiply(x, x),
  (x) => sw.negative(x),
  (x) => sw.add(x, 0.3),
  (x) => sw.relu(x),
  (x) => sw.minimum(x, 0.28),
];

/** Frees each intermediate as soon as it can, which is the eager calls' best. @param {sw.Tensor} x */
const chain = (x) =>
  CHAIN.reduce((value, step) => {
    const next = step(value);
    if (value !== x) value.dispose();
    return next;
  }, x);

/** @type {Record<string, (inputs: sw.Tensor[], params: any) => sw.Tensor>} */
const OPERATORS = {
  gatherElements: ([x, indices], { axis }) => sw.gatherElements(x, indices, { axis }),
  take: ([x, ids]) => x.at(ids),
  compress: ([x, mask]) => x.at(mask),
  slice: ([x], { index }) => materialise(x.at(index)),
  reduce: ([x], { kind, axes }) => sw[/** @type {'sum'} */ (kind)](x, { axis: axes }),
  argmax: ([x], { axis }) => sw.argmax(x, { axis }),
  where: ([mask, x, y]) => sw.where(mask, x, y),
  maskedFill: ([mask, x], { fill }) => sw.where(mask, x, fill),
  copy: ([x]) => x.copy(),
  softmax: ([x]) => sw.softmax(x),
  topk([x], { k }) {
    const { values, indices } = sw.topk(x, k);
    indices.dispose();
    return values;
  },
  channelsFirst: ([x]) => materialise(sw.transpose(x, [2, 0, 1])),
  add: ([x, y]) => sw.add(x, y),
  matmul: ([x, y]) => sw.matmul(x, y),
  searchsorted: ([x, values]) => sw.searchsorted(x, values),
  log10: ([x]) => sw.log10(x),
  chain: ([x]) => chain(x),
};

/** @param {Input} input */
function toTensor({ data, shape, dtype, unaligned }) {
  if (!unaligned) return sw.tensor(data, { shape, dtype });
  return sw.scope(() => {
    const wider = shape.with(-1, shape[shape.length - 1] + 3);
    const view = sw.zeros(wider, { dtype }).at('..., 1:-2');
    view.set('...', sw.tensor(data, { shape, dtype }));
    return view;
  });
}

/** @type {(inputs: Input[], run: (tensors: sw.Tensor[]) => sw.Tensor) => Task<sw.Tensor>} */
function onTensors(inputs, run) {
  const tensors = inputs.map(toTensor);
  return {
    run: () => run(tensors),
    read: (result) => [result.toTypedArray()],
    free: (result) => result.dispose(),
    close: () => tensors.forEach((tensor) => tensor.dispose()),
  };
}

/** @type {(row: Row, inputs: Input[]) => Task} */
export function prepareOperator({ op, params }, inputs) {
  const operator = OPERATORS[op];
  return onTensors(inputs, (tensors) => operator(tensors, params));
}

/** @type {(inputs: Input[]) => Task} */
function prepareChain(inputs) {
  const { dtype, shape } = inputs[0];
  const graph = sw.graph({ x: { dtype, shape } }, ({ x }) => ({
    y: CHAIN.reduce((value, step) => step(value), x),
  }));
  const task = onTensors(inputs, ([x]) => graph.run({ x }).y);
  return { ...task, close: () => [task.close?.(), graph.dispose()] };
}

/** Typed arrays in and out, as with onnxruntime-web. @type {(row: Row, inputs: Input[]) => Promise<Task>} */
async function prepareModel({ file, onnx, params }, inputs) {
  const model = await sw.loadOnnx(file ?? /** @type {Uint8Array} */ (onnx));
  const nextFeeds = feedsInTurn(model.inputNames, inputs, params?.shapes, (type, data, dims) => ({
    type,
    data,
    dims,
  }));
  return {
    run: () => sw.scope(() => Object.values(model.run(nextFeeds())).map((y) => y.toTypedArray())),
    read: (outputs) => outputs,
    close: () => model.dispose(),
  };
}

/** @type {Library['prepare']} */
export function prepare(row, inputs) {
  if (row.op === 'model') return prepareModel(row, inputs);
  const recipe = Reflect.get(recipes, row.op);
  if (recipe) return { ...recipe(inputs, row.params), read: (outputs) => outputs };
  return row.op === 'chain' ? prepareChain(inputs) : prepareOperator(row, inputs);
}

export const heapBytes = () => sw.memory().heapBytes;
