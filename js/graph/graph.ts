import { record } from '../base/arguments.js';
import { TensorError } from '../base/errors.js';
import { asTensor, type TensorLike } from '../convert/operands.js';
import { about } from '../runtime/call.js';
import { core, type Command } from '../runtime/core.js';
import { fields, readList, readNumber, readString, request } from '../runtime/message.js';
import { FROM_REPLY, Resource } from '../runtime/resource.js';
import { handleOf, readTensor, type Tensor } from '../tensor/tensor.js';
import { readType, type TensorType } from '../tensor/type.js';
import { encodeSpecs, type InputSpec } from './specs.js';
import { summarize } from './summary.js';

/** A value of a graph. */
export interface NamedType extends TensorType {
  name: string;
}

/** An operation of a graph. */
export interface GraphNode {
  /** ONNX's name, where one exists. */
  op: string;
  name: string;
  inputs: NamedType[];
  outputs: NamedType[];
}

/** A node with the time that it took. */
export interface NodeTime extends GraphNode {
  /** Milliseconds. */
  ms: number;
}

interface Ports {
  inputs: Map<string, TensorType>;
  /** A list, since a model may name an output twice, and `run` replies with a handle for each. */
  outputs: [string, TensorType][];
}

function readValues(): NamedType[] {
  return readList(() => ({ name: readString(), ...readType() }));
}

function liveHandle(graph: Graph): number {
  const handle = Resource.handleOf(graph);
  if (!handle) throw new TensorError('state', 'the graph was disposed');
  return handle;
}

function fetchNodes(graph: Graph): GraphNode[] {
  request(core().graphNodes, liveHandle(graph));
  return readList(() => ({
    op: readString(),
    name: readString(),
    inputs: readValues(),
    outputs: readValues(),
  }));
}

function fetchPorts(graph: Graph): Ports {
  request(core().graphPorts, liveHandle(graph));
  const readPorts = (): [string, TensorType][] =>
    readValues().map(({ name, ...type }) => [name, type]);
  return { inputs: new Map(readPorts()), outputs: readPorts() };
}

/** What `run` needs of the inputs and outputs; users get copies. */
const knownPorts = new WeakMap<Graph, Ports>();

function portsOf(graph: Graph): Ports {
  const ports = knownPorts.get(graph) ?? fetchPorts(graph);
  knownPorts.set(graph, ports);
  return ports;
}

function sendFeeds(command: Command, graph: Graph, feeds: unknown = {}): void {
  const { inputs } = portsOf(graph);
  const tensors = Object.entries(record('the feeds', feeds)).map(
    ([name, value]) =>
      [name, about('input', name, () => asTensor(value, inputs.get(name)?.dtype))] as const,
  );
  const encoded = tensors.map(([name, tensor]) => fields(name, handleOf(tensor)));
  request(command, liveHandle(graph), encoded);
}

/** Operations with their types inferred, ready to run. `graph` and `loadOnnx` make one. */
export class Graph<Input extends string = string, Output extends string = string> extends Resource {
  /** @internal As for a tensor. */
  get [Symbol.toStringTag](): string {
    return 'Graph';
  }

  /** The declared type of each input. */
  get inputs(): Record<Input, TensorType> {
    return Object.fromEntries(fetchPorts(this).inputs) as Record<Input, TensorType>;
  }

  /** The inferred type of each output. */
  get outputs(): Record<Output, TensorType> {
    return Object.fromEntries(fetchPorts(this).outputs) as Record<Output, TensorType>;
  }

  /** The operations left after optimisation, in order. Inputs and constants are not nodes. */
  get nodes(): GraphNode[] {
    return fetchNodes(this);
  }

  /**
   * Computes the outputs, each a new contiguous tensor. Feeds are anything that `tensor` takes, and
   * plain numbers take the declared dtype. They are checked against the declared types.
   */
  run(feeds: Record<Input, TensorLike>): Record<Output, Tensor> {
    const ports = portsOf(this);
    sendFeeds(core().runGraph, this, feeds);
    const outputs = ports.outputs.map(([name]) => [name, readTensor()] as const);
    return Object.fromEntries(outputs) as Record<Output, Tensor>;
  }

  /** A copy with those inputs retyped, inferred and folded again. It shares the weights. */
  withInputs(specs: Partial<Record<Input, InputSpec>>): Graph<Input, Output> {
    const { inputs } = portsOf(this);
    const { encoded } = encodeSpecs(specs, (name) => inputs.get(name));
    request(core().retypeGraph, liveHandle(this), encoded);
    return new Graph<Input, Output>(FROM_REPLY);
  }

  /**
   * Runs once and gives each of `nodes` with its time. Elementwise nodes run one by one here, so
   * their sum can exceed their share of `run`.
   */
  profile(feeds: Record<Input, TensorLike>): NodeTime[] {
    const nodes = fetchNodes(this);
    sendFeeds(core().profileGraph, this, feeds);
    return nodes.map((node) => ({ ...node, ms: 1000 * readNumber() }));
  }

  /** A table of the inputs, nodes and outputs with their types; given feeds, with times too. */
  summary(feeds?: Record<Input, TensorLike>): string {
    const nodes = fetchNodes(this);
    return summarize(this, feeds === undefined ? nodes : this.profile(feeds));
  }
}
