import * as sw from 'stridewise';

/** Loads a model, runs it and disposes it. Gives each output as nested arrays. */
export async function runOnce(model, feeds = {}, options = undefined) {
  const graph = await sw.loadOnnx(model, options);
  try {
    return sw.scope(() => {
      const results = Object.entries(graph.run(feeds));
      return Object.fromEntries(results.map(([name, result]) => [name, result.toArray()]));
    });
  } finally {
    graph.dispose();
  }
}
