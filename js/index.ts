import * as onnx from './formats/onnx.js';
import { Graph } from './graph/graph.js';
import { StatefulGraph } from './graph/state.js';
import * as tracing from './graph/trace.js';
import { installMembers } from './methods.js';
import { counted, countedAsync, exposed, exposeMethods } from './runtime/exposed.js';
import * as heap from './runtime/heap.js';
import * as loading from './runtime/init.js';
import * as lifetime from './runtime/lifetime.js';

export * from './public.generated.js';
// The declarations would otherwise leave out the members that this file adds to a tensor.
export type {} from './methods.js';
export { TensorError, type ErrorCode } from './base/errors.js';
export type { FileLike, LoadProgress } from './formats/download.js';
export { UnsupportedModelError, type LoadOnnxOptions } from './formats/onnx.js';
export { Graph, type RunOptions } from './graph/graph.js';
export type { GraphNode, NamedType, NodeTime } from './graph/nodes.js';
export type { Feed } from './graph/ports.js';
export { StatefulGraph } from './graph/state.js';
export type { InputSpec } from './graph/specs.js';
export type { GraphOptions } from './graph/trace.js';
export type { MemoryUse } from './runtime/heap.js';
export type { Engine, InitOptions } from './runtime/init.js';
export { Tensor } from './tensor/tensor.js';
export type { Dimension, TensorType } from './tensor/type.js';

export const init = countedAsync('init', loading.init);
export const engine = exposed('engine', loading.engine);
export const memory = exposed('memory', heap.memory);
export const scope = counted('scope', lifetime.scope);
export const keep = exposed('keep', lifetime.keep);
export const dispose = exposed('dispose', lifetime.dispose);
export const graph = counted('graph', tracing.graph);
export const loadOnnx = countedAsync('loadOnnx', onnx.loadOnnx);
export const onnxOperators = exposed('onnxOperators', onnx.onnxOperators);

exposeMethods(Graph);
exposeMethods(StatefulGraph);
installMembers();
