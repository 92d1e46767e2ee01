// Only the operators that transformers.js computes itself. It hands the others to ONNX Runtime,
// which in Node is native code and in a browser is the onnxruntime-web of the other column.
/** @import { Library } from '../types.js' */
import { cat, softmax, Tensor, WhisperFeatureExtractor } from '@huggingface/transformers';

/** @type {Record<string, (inputs: Tensor[], params: any) => Tensor>} */
const OPERATORS = {
  reduce: ([x], { kind, axes }) =>
    axes ? axes.reduceRight((rest, axis) => rest[kind](axis), x) : x[kind](),
  softmax: ([x]) => cat([...x].map(({ data, dims }) => new Tensor('float32', softmax(data), dims))),
  channelsFirst: ([x]) => x.permute(2, 0, 1),
  copy: ([x]) => x.clone(),
};

const WHISPER = {
  feature_size: 80,
  sampling_rate: 16000,
  n_fft: 400,
  hop_length: 160,
  n_samples: 480000,
  nb_max_frames: 3000,
};

/** @type {Library['prepare']} */
export function prepare({ op, params }, inputs) {
  if (op === 'logMel') {
    const extract = new WhisperFeatureExtractor(WHISPER);
    return { run: () => extract(inputs[0].data), read: (result) => [result.input_features.data] };
  }
  const operator = OPERATORS[op];
  if (!operator) return undefined;
  const tensors = inputs.map(({ dtype, data, shape }) => new Tensor(dtype, data, shape));
  return { run: () => operator(tensors, params), read: (result) => [result.data] };
}
