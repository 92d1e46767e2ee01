import { installMethods } from './methods.js';

export * from './functions/index.js';
export type {
  ForeignTensor,
  ImageLike,
  IntegersLike,
  NestedArray,
  TensorLike,
} from './convert/operands.js';
export type { DType, Scalar, TypedArray } from './base/dtypes.js';
export { TensorError, type ErrorCode } from './base/errors.js';
export type { FileLike, LoadProgress } from './formats/download.js';
export {
  loadOnnx,
  onnxOperators,
  UnsupportedModelError,
  type LoadOnnxOptions,
} from './formats/onnx.js';
export { Graph, type GraphNode, type NamedType, type NodeTime } from './graph/graph.js';
export type { InputSpec } from './graph/specs.js';
export { graph, type GraphOptions } from './graph/trace.js';
export { memory, type MemoryUse } from './runtime/core.js';
export { engine, init, type Engine, type InitOptions } from './runtime/init.js';
export { scope } from './runtime/lifetime.js';
export type { Dimension, TensorType } from './tensor/type.js';
export { Tensor } from './tensor/tensor.js';

installMethods();
