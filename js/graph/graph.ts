import { readOptions } from '../base/arguments.js';
import { core } from '../runtime/core.js';
import { readList, readNumber, readString, request } from '../runtime/message.js';
import { FROM_REPLY, Resource } from '../runtime/resource.js';
import type { Tensor } from '../tensor/tensor.js';
import { readType, type TensorType } from '../tensor/type.js';
import { readNodes, type GraphNode, type NodeTime } from './nodes.js';
import {
  encodeFeeds,
  liveHandle,
  readDeclaredPorts,
  readPorts,
  runGraph,
  type Feed,
  type Ports,
} from './ports.js';
import { encodeSpecs, type InputSpec } from './specs.js';
import { setUpState, StatefulGraph } from './state.js';
import { summarize } from './summary.js';

/** Options of a graph's `run`. */
export interface RunOptions<Output extends string = string> {
  /** The outputs to compute; nodes that they do not need are skipped. Default: all. */
  outputs?: readonly Output[];
}

function fetchPorts(graph: Graph): Ports {
  request(core().graphPorts, liveHandle(graph));
  return readPorts();
}

/** What `run` needs of the inputs and outputs; users get copies. */
const knownPorts = new WeakMap<Graph, Ports>();

function portsOf(graph: Graph): Ports {
  const ports = knownPorts.get(graph) ?? fetchPorts(graph);
  knownPorts.set(graph, ports);
  return ports;
}

function inputTypes(graph: Graph, withDefaults: boolean): Record<string, TensorType> {
  const { inputs, requiredCount } = fetchPorts(graph);
  const chosen = withDefaults ? inputs.slice(requiredCount) : inputs.slice(0, requiredCount);
  return Object.fromEntries(chosen.map(({ name, ...type }) => [name, type]));
}

function fetchDescription(graph: Graph): Pick<Graph, 'declaredOutputs' | 'metadata' | 'producer'> {
  request(core().graphDescription, liveHandle(graph));
  return {
    declaredOutputs: readDeclaredPorts(),
    metadata: Object.fromEntries(readList(() => [readString(), readString()] as const)),
    producer: readString(),
  };
}

/** Outside the class, since the bundler renames one that names itself, and a console shows that. */
function readGraph<Input extends string, Output extends string>(): Graph<Input, Output> {
  return new Graph(FROM_REPLY);
}

/** Operations with their types inferred, ready to run. `graph` and `loadOnnx` make one. */
export class Graph<Input extends string = string, Output extends string = string> extends Resource {
  /** @internal As for a tensor. */
  get [Symbol.toStringTag](): string {
    return 'Graph';
  }

  /** The declared type of each input that must be fed. */
  get inputs(): Record<Input, TensorType> {
    return inputTypes(this, false);
  }

  /** The same for a model's inputs that have a weight as their default, which a feed overrides. */
  get defaultedInputs(): Record<string, TensorType> {
    return inputTypes(this, true);
  }

  /** The inferred type of each output. */
  get outputs(): Record<Output, TensorType> {
    const { outputNames } = portsOf(this);
    request(core().graphOutputTypes, liveHandle(this));
    const types = outputNames.map((name) => [name, readType()] as const);
    return Object.fromEntries(types) as Record<Output, TensorType>;
  }

  /** The names of `inputs` in their declared order, which an object loses for a name like `'350'`. */
  get inputNames(): string[] {
    const { inputs, requiredCount } = fetchPorts(this);
    return inputs.slice(0, requiredCount).map(({ name }) => name);
  }

  /** The names of `outputs` in their declared order. */
  get outputNames(): string[] {
    return fetchPorts(this).outputNames;
  }

  /** The type that a model's file gives each output, which may be stale; `null` if it gives none. */
  get declaredOutputs(): Record<string, TensorType | null> {
    return fetchDescription(this).declaredOutputs;
  }

  /** The keys and values of a model's metadata, such as its class names or sample rate. */
  get metadata(): Record<string, string> {
    return fetchDescription(this).metadata;
  }

  /** The tool that wrote a model's file, with its version. */
  get producer(): string {
    return fetchDescription(this).producer;
  }

  /**
   * The operations left after optimisation, in order, each followed by those of its subgraphs. Inputs
   * and constants are not nodes.
   */
  get nodes(): GraphNode[] {
    request(core().graphNodes, liveHandle(this));
    return readNodes();
  }

  /**
   * Computes the outputs, each a new contiguous tensor. Feeds are anything that `tensor` takes, and
   * plain numbers take the declared dtype, and a typed array the one shape that fits it. They are
   * checked against the declared types. A model's sequence is an array of tensors, and an absent optional
   * is `null`. On symbolic feeds it becomes part of the graph that is being built.
   */
  run(feeds: Record<Input, Feed>, options?: RunOptions<Output>): Record<Output, Tensor> {
    const { outputs } = readOptions(options, ['outputs']);
    return runGraph(this, portsOf(this), feeds, outputs) as Record<Output, Tensor>;
  }

  /**
   * A graph that feeds outputs back as inputs, with no copy: `{ state: 'stateN' }` makes each run's `stateN` the
   * next one's `state`. `initialFeeds` has the first state, zeros by default, and any inputs that stay the same.
   */
  withState(
    state: Partial<Record<Input, string>>,
    initialFeeds?: Partial<Record<Input, Feed>>,
  ): StatefulGraph<Input, Output> {
    const setup = setUpState(portsOf(this), state, initialFeeds);
    request(core().shareGraph, liveHandle(this));
    return new StatefulGraph<Input, Output>(FROM_REPLY, setup);
  }

  /** A copy with those inputs retyped, inferred and folded again. It shares the weights. */
  withInputs(specs: Partial<Record<Input, InputSpec>>): Graph<Input, Output> {
    const { inputs, places } = portsOf(this);
    const { encoded } = encodeSpecs(specs, (name) => inputs[places.get(name) ?? -1]);
    request(core().retypeGraph, liveHandle(this), encoded);
    return readGraph();
  }

  /**
   * Runs once and gives each of `nodes` with its time. Elementwise nodes run one by one here, so
   * their sum can exceed their share of `run`.
   */
  profile(feeds: Record<Input, Feed>): NodeTime[] {
    const encoded = encodeFeeds(portsOf(this), feeds);
    request(core().profileGraph, liveHandle(this), encoded);
    return readNodes().map((node) => ({ ...node, ms: 1000 * readNumber() }));
  }

  /** A table of the inputs, nodes and outputs with their types; given feeds, with times too. */
  summary(feeds?: Record<Input, Feed>): string {
    // Throws unless this is a graph.
    portsOf(this);
    return summarize(this, feeds === undefined ? this.nodes : this.profile(feeds));
  }
}
