// onnxruntime-web runs only models, so each operator row carries a model of one node.
/** @import { Row } from '../types.js' */
import { importSupport } from '../support.js';

const { model, node, tensor, value } = await importSupport('onnx/build');

/** @type {(values: number[]) => [string, number[], number[]]} */
const ints = (values) => ['int64', [values.length], values];

/** @type {Record<string, string>} */
const REDUCTIONS = { sum: 'ReduceSum', mean: 'ReduceMean', max: 'ReduceMax' };

/**
 * Each operator's type, attributes and trailing constant inputs.
 * @type {Record<string, (params: any) => [string, object?, [string, number[], number[]][]?]>}
 */
const NODES = {
  gatherElements: ({ axis }) => ['GatherElements', { axis }],
  take: () => ['Gather'],
  compress: () => ['Compress'],
  slice(/** @type {{ slices: { first: number, step: number, count: number }[] }} */ { slices }) {
    const ends = slices.map(({ first, step, count }) => first + step * count);
    const starts = ints(slices.map(({ first }) => first));
    const steps = ints(slices.map(({ step }) => step));
    const beforeStart = -(2 ** 31);
    const stops = ints(ends.map((end) => (end < 0 ? beforeStart : end)));
    return ['Slice', {}, [starts, stops, ints([0, 1, 2]), steps]];
  },
  reduce: ({ kind, axes }) => [REDUCTIONS[kind], { keepdims: 0 }, axes && [ints(axes)]],
  argmax: ({ axis }) => ['ArgMax', { axis, keepdims: 0 }],
  where: () => ['Where'],
  maskedFill: ({ fill }) => ['Where', {}, [['float32', [], [fill]]]],
  copy: () => ['Identity'],
  softmax: () => ['Softmax'],
  topk: ({ k }) => ['TopK', {}, [ints([k])]],
  channelsFirst: () => ['Transpose', { perm: [2, 0, 1] }],
  add: () => ['Add'],
  matmul: () => ['MatMul'],
};

/** @type {(row: Row) => Row} */
export function withOnnx(row) {
  const [type, attributes, constants = []] = NODES[row.op](row.params);
  const feeds = row.inputs.map((_, i) => `x${i}`);
  const names = [...feeds, ...constants.map((_, i) => `c${i}`)];
  const onnx = model({
    nodes: [node(type, names, type === 'TopK' ? ['y', 'indices'] : ['y'], attributes)],
    inputs: row.inputs.map(({ dtype, shape }, i) => value(feeds[i], dtype, shape)),
    weights: constants.map((constant, i) => tensor(`c${i}`, ...constant)),
  });
  return { ...row, onnx: new Uint8Array(onnx) };
}
