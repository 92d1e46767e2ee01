// `stridewise/ort`: the API of onnxruntime-web, on the library's public API.

import { env } from './env.js';
import { InferenceSession } from './session.js';
import { Tensor } from './tensor.js';

export type { Env } from './env.js';
export type {
  ImageFormat,
  ImageTensorLayout,
  TensorFromImageOptions as TensorFromImageBitmapOptions,
  TensorFromImageOptions as TensorFromImageDataOptions,
  TensorFromImageOptions as TensorFromImageElementOptions,
  TensorFromImageOptions as TensorFromUrlOptions,
  TensorToImageOptions as TensorToDataUrlOptions,
  TensorToImageOptions as TensorToImageDataOptions,
} from './image.js';
export type {
  ExternalDataFileDescription,
  ExternalDataFileType,
  FileType,
  OnnxModelOptions,
} from './session-types.js';
export type { InferenceSessionFactory } from './session.js';
export type { OnnxValue, OnnxValueDataLocation, TensorConstructor, TypedTensor } from './tensor.js';
export { env, InferenceSession, Tensor };

export default { env, InferenceSession, Tensor };
