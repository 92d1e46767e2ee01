// The operators of speech and language models, each as a model of one node.
/** @import { InputSpec, Row } from '../types.js' */
import { makeInput } from '../harness/inputs.js';
import { importSupport } from '../support.js';
import { f32 } from './operators.js';

const { model, node, tensor, value } = await importSupport('onnx/build');

/**
 * @param {string} name
 * @param {string} opType
 * @param {object} attributes
 * @param {InputSpec[]} inputs
 * @param {InputSpec[]} [constants] the inputs after those
 * @returns {Row}
 */
function row(name, opType, attributes, inputs, constants = []) {
  const names = [...inputs, ...constants].map((_, i) => `x${i}`);
  const onnx = model({
    opset: 23,
    nodes: [node(opType, names, ['y'], attributes)],
    inputs: inputs.map(({ dtype, shape }, i) => value(names[i], dtype, shape)),
    weights: constants.map((spec, i) =>
      tensor(names[inputs.length + i], spec.dtype, spec.shape, makeInput(spec, i).data),
    ),
  });
  return { name, op: 'model', onnx: new Uint8Array(onnx), inputs, tolerance: 1e-3 };
}

/** @type {(heads: number, shared: number, queries: number, keys: number, causal?: boolean) => Row} */
function attention(heads, shared, queries, keys, causal = false) {
  const name = `${causal ? 'causal ' : ''}attention, ${heads} heads on ${shared}, ${queries} × ${keys}`;
  const cache = f32([1, shared, keys, 64]);
  const inputs = [f32([1, heads, queries, 64]), cache, cache];
  return row(name, 'Attention', { is_causal: Number(causal) }, inputs);
}

/** @type {(opType: string, blocks: number, size: number) => Row} */
function recurrent(opType, blocks, size) {
  const weights = f32([1, blocks * size, size], { range: [-0.05, 0.05] });
  const name = `${opType} of ${size}, 100 steps`;
  return row(name, opType, { hidden_size: size }, [f32([100, 1, size])], [weights, weights]);
}

/** @type {(length: number) => Row} */
const stft = (length) =>
  row(
    `STFT of 30 s, frames of ${length}`,
    'STFT',
    {},
    [f32([1, 480_000, 1])],
    [{ dtype: 'int64', shape: [], range: [160, 160] }, f32([length])],
  );

/** @type {() => Row[]} */
export const sequences = () => [
  attention(6, 6, 1500, 1500),
  attention(9, 3, 512, 512, true),
  attention(9, 3, 1, 1024),
  row(
    'rotary embedding [1,9,512,64]',
    'RotaryEmbedding',
    {},
    [f32([1, 9, 512, 64])],
    [f32([1, 512, 32]), f32([1, 512, 32])],
  ),
  row('RMS normalisation [512,576]', 'RMSNormalization', {}, [f32([512, 576])], [f32([576])]),
  recurrent('GRU', 3, 128),
  recurrent('LSTM', 4, 256),
  stft(400),
  stft(512),
  ...[4096, 4099].map((length) => row(`DFT of ${length}`, 'DFT', {}, [f32([1, length, 2])])),
];
