/** @import { Pipeline } from '../types.js' */

/** @type {(model: string, task: string, ...dtypes: string[]) => Pipeline[]} */
const variants = (model, task, ...dtypes) =>
  dtypes.map((dtype) => ({ name: `${model} ${dtype}`, model, task, dtype }));

/** Each model is a folder of the zoo. @type {Pipeline[]} */
export const pipelines = [
  ...variants('minilm', 'feature-extraction', 'q8', 'fp32'),
  ...variants('sst2', 'text-classification', 'q8', 'q4', 'fp16'),
  ...variants('distilgpt2', 'text-generation', 'q8'),
  // ONNX Runtime's native and web builds are 8% apart here.
  { ...variants('smollm2', 'text-generation', 'q8')[0], tolerance: 0.2 },
  ...variants('t5-small', 'text2text-generation', 'q8', 'fp32'),
  ...variants('whisper-tiny', 'automatic-speech-recognition', 'q8', 'fp32'),
  ...variants('resnet-50', 'image-classification', 'q8'),
  // onnxruntime-web's own answer moves by 11% when the image changes in its last bit.
  { ...variants('dinov2-small', 'image-feature-extraction', 'q8')[0], tolerance: 0.2 },
];

/** It has a table of its own, as its one call takes as long as all of those. */
export const detection = variants('detr', 'object-detection', 'q8');

/** onnxruntime-web is so slow on it that the ratio would swamp a mean. @type {Pipeline[]} */
export const fusedGeneration = variants('smollm2-fused', 'text-generation', 'q4').map((row) => ({
  ...row,
  gguf: 'smollm2-gguf/model_q4_0.gguf',
}));
