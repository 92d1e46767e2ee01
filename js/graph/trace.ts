import { boolean, readOptions, record } from '../base/arguments.js';
import { asTensor, type TensorLike } from '../convert/operands.js';
import { about, call } from '../runtime/call.js';
import { core } from '../runtime/core.js';
import { scopeOf } from '../runtime/lifetime.js';
import { fields, readList, request } from '../runtime/message.js';
import { FROM_REPLY, Resource } from '../runtime/resource.js';
import { Trace, whileTracing } from '../tensor/open-trace.js';
import { handleOf, readTensor, type Tensor } from '../tensor/tensor.js';
import { Graph } from './graph.js';
import { encodeSpecs, type InputSpec } from './specs.js';

/** Options of {@link graph}. */
export interface GraphOptions {
  /** Whether to fold constants, drop dead and repeated nodes, and fuse. Default: true. */
  optimize?: boolean;
}

function beginTrace(inputs: unknown): { trace: Trace; symbols: Record<string, Tensor> } {
  const { names, encoded } = encodeSpecs(inputs);
  request(core().beginTrace, encoded);
  const values = readList(readTensor);
  const symbols = Object.fromEntries(names.map((name, i) => [name, values[i]]));
  return { trace: new Trace(FROM_REPLY), symbols };
}

function endTrace(trace: Trace, returned: unknown, optimize: boolean): Graph {
  const outputs = Object.entries(record("the function's result, such as { y },", returned))
    .map(([name, value]) => [name, about('output', name, () => asTensor(value))] as const)
    .map(([name, tensor]) => fields(name, handleOf(tensor)));
  request(core().endTrace, Resource.handleOf(trace), outputs, optimize);
  return new Graph(FROM_REPLY);
}

/**
 * Builds a graph by calling `build` once, on symbolic values of the declared types. Every function
 * works on them, and a provable contradiction throws at once. Ordinary tensors that `build` reads are
 * kept as they are at that moment; as in `scope`, those that it makes are disposed.
 */
export function graph<Input extends string, Output extends string>(
  inputs: Record<Input, InputSpec>,
  build: (inputs: Record<Input, Tensor>) => Record<Output, TensorLike>,
  options?: GraphOptions,
): Graph<Input, Output> {
  const optimize = call('graph', () =>
    boolean('optimize', readOptions(options, ['optimize']).optimize ?? true),
  );
  return scopeOf('graph', build, (invoke) => {
    const { trace, symbols } = call('graph', () => beginTrace(inputs));
    const returned = whileTracing(trace, () => invoke(symbols));
    return call('graph', () => endTrace(trace, returned, optimize));
  });
}
