// Runs a model on this thread's heap.

import {
  init,
  keep,
  loadOnnx,
  scope,
  sharesMemory,
  Tensor as HeapTensor,
  type Dimension,
  type Graph,
  type TensorType,
} from '../index.js';
import { sameDims, type Elements } from './elements.js';
import type { Feeds, Handler, LoadRequest, Ports } from './handler.js';
import { HeldOutput, Holder, Store } from './held-output.js';
import type { ValueMetadata } from './session-types.js';
import { heldOf, tensorOfHeld, type Tensor } from './tensor.js';

type Sizes = LoadRequest['sizes'];

const fixed = (shape: Dimension[], sizes: Sizes): Dimension[] =>
  shape.map((size) => sizes.get(size as string) ?? size);

function metadataOf(name: string, type: TensorType, sizes: Sizes): ValueMetadata {
  if (type.sequence || type.optional) return { name, isTensor: false };
  const shape = fixed(type.shape ?? [], sizes).map((size) =>
    typeof size === 'object' ? '' : size,
  );
  return { name, isTensor: true, type: type.dtype, shape };
}

function portsOf(graph: Graph, sizes: Sizes): Ports {
  const { inputs, declaredOutputs } = graph;
  let inferred: Graph['outputs'] | undefined;
  const outputType = (name: string): TensorType => {
    const declared = declaredOutputs[name];
    return declared?.shape ? declared : (inferred ??= graph.outputs)[name];
  };
  return {
    inputMetadata: graph.inputNames.map((name) => metadataOf(name, inputs[name], sizes)),
    outputMetadata: graph.outputNames.map((name) => metadataOf(name, outputType(name), sizes)),
  };
}

/** Takes the graph over. */
function withSizes(graph: Graph, sizes: Sizes): Graph {
  const specs = Object.entries(graph.inputs).flatMap(([name, { shape }]) =>
    shape?.some((size) => sizes.has(size as string))
      ? [[name, { shape: fixed(shape, sizes) }]]
      : [],
  );
  if (specs.length === 0) return graph;
  try {
    return graph.withInputs(Object.fromEntries(specs));
  } finally {
    graph.dispose();
  }
}

/** A feed is either on the heap already, or has its elements read. */
type Source = Store | Elements;

function sourcesOf(feeds: Feeds): Source[] {
  return feeds.map(
    ([, feed]) => heldOf(feed)?.onHeap ?? { type: feed.type, data: feed.data, dims: feed.dims },
  );
}

function compute(graph: Graph, feeds: Feeds, sources: Source[], names: readonly string[]) {
  const inputs = feeds.map(([name, { dims }], i) => {
    const source = sources[i];
    if (!(source instanceof Store)) return [name, source];
    // transformers.js reshapes by assigning to `dims`.
    return [name, sameDims(dims, source.shape) ? source.tensor : source.tensor?.reshape(dims)];
  });
  const outputs = graph.run(Object.fromEntries(inputs), { outputs: names });
  const other = names.find((name) => !(outputs[name] instanceof HeapTensor));
  if (other !== undefined) {
    throw new Error(`output '${other}' is no tensor; fetch only the others, or use loadOnnx`);
  }
  return names.map((name) => keep(outputs[name]));
}

/** An output shares memory with a feed only if it grew from it in place. */
function storeFor(name: string, result: HeapTensor, earlier: Store | undefined): Store {
  if (!earlier?.tensor || !sharesMemory(earlier.tensor, result)) return new Store(name, result);
  earlier.grow(result);
  return earlier;
}

function run(graph: Graph, holder: Holder, feeds: Feeds, names: readonly string[]): Tensor[] {
  const sources = sourcesOf(feeds);
  const fed = new Set(sources.filter((source) => source instanceof Store));
  holder.keepOnly(fed);
  for (const store of fed) holder.hold(store);

  const earlier = new Map(Array.from(fed, (store) => [store.output, store]));
  const outputs = scope(() => compute(graph, feeds, sources, names)).map((result, i) => {
    const store = storeFor(names[i], result, earlier.get(names[i]));
    holder.hold(store);
    return tensorOfHeld(new HeldOutput(store));
  });
  holder.keepToBudget();
  return outputs;
}

export async function openLocally(request: LoadRequest): Promise<Handler> {
  const { model, externalData, sizes, threads } = request;
  await init({ threads });
  const graph = withSizes(await loadOnnx(model, { externalData }), sizes);
  const holder = new Holder();
  return {
    ...portsOf(graph, sizes),
    run: (feeds, names) => run(graph, holder, feeds, names),
    dispose() {
      graph.dispose();
      holder.keepOnly();
    },
  };
}
