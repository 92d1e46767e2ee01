// Runs a model on this thread's heap.

import {
  init,
  loadOnnx,
  scope,
  type Dimension,
  type Graph,
  type Tensor as HeapTensor,
  type TensorLike,
  type TensorType,
} from '../index.js';
import { sameDims, type Type } from './elements.js';
import type { Feeds, Handler, LoadRequest } from './handler.js';
import { HeldOutput, Holder, Store } from './held-output.js';
import type { InferenceSession } from './session.js';
import { heldOf, tensorOfHeld, type Tensor } from './tensor.js';

type Sizes = LoadRequest['sizes'];

const fixed = (shape: Dimension[], sizes: Sizes): Dimension[] =>
  shape.map((size) => sizes.get(size as string) ?? size);

function metadataOf(name: string, type: TensorType, sizes: Sizes): InferenceSession.ValueMetadata {
  const shape = fixed(type.shape ?? [], sizes).map((size) =>
    typeof size === 'object' ? '' : size,
  );
  return { name, isTensor: true, type: type.dtype as Type, shape };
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

function run(graph: Graph, holder: Holder, feeds: Feeds, names: readonly string[]): Tensor[] {
  const fed = new Set<Store>();
  // Reading `data` can take a store off the heap, so all reads come before any store is chosen.
  const plain = feeds.map(([, feed]) =>
    heldOf(feed)?.onHeap ? undefined : { type: feed.type, data: feed.data, dims: feed.dims },
  );
  const stores = feeds.map(([, feed]) => heldOf(feed)?.onHeap);
  for (const store of stores) if (store) fed.add(store);
  holder.keepOnly(fed);
  for (const store of fed) holder.hold(store);

  const results = scope(() => {
    const inputs = feeds.map(([name, { dims }], i) => {
      const store = stores[i];
      if (!store) return [name, plain[i] as TensorLike];
      // transformers.js reshapes by assigning to `dims`.
      return [name, sameDims(dims, store.shape) ? store.tensor : store.tensor?.reshape(dims)];
    });
    const outputs = graph.run(Object.fromEntries(inputs));
    return names.map((name): HeapTensor => outputs[name]);
  });
  const outputs = results.map((result) => {
    const store = new Store(result);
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
  const describe = (types: Record<string, TensorType>): InferenceSession.ValueMetadata[] =>
    Object.entries(types).map(([name, type]) => metadataOf(name, type, sizes));
  const holder = new Holder();
  return {
    inputMetadata: describe(graph.inputs),
    outputMetadata: describe(graph.outputs),
    run: (feeds, names) => run(graph, holder, feeds, names),
    dispose() {
      graph.dispose();
      holder.keepOnly();
    },
  };
}
