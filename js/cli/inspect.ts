import * as sw from '../index.js';
import { adviceFor, feedsFor, withSizes, type Settings } from './zero-feeds.js';

/** What `stridewise inspect --json` prints. A model that cannot load has no `operators`. */
export interface Report {
  /** `null` for a type that is missing or unsupported. */
  inputs: Record<string, sw.TensorType | null>;
  outputs: Record<string, sw.TensorType | null>;
  /** Left out if the file has none. */
  metadata?: Record<string, string>;
  /** How many nodes there are of each operator, subgraphs included. */
  operators?: Record<'before' | 'after', Record<string, number>>;
  unsupported: readonly string[];
  /** The shapes that were fed, and the milliseconds that each operator took. */
  profile?: { shapes: Record<string, number[]>; ms: Record<string, number> };
}

/** Runs to take the fastest of, since the first ones wait for the engine's optimiser. */
const PROFILE_RUNS = 5;

/** Largest first. */
function totalsByOperator<T extends sw.GraphNode>(
  nodes: T[],
  amountOf: (node: T) => number,
): Record<string, number> {
  const totals = new Map<string, number>();
  for (const node of nodes) totals.set(node.op, (totals.get(node.op) ?? 0) + amountOf(node));
  return Object.fromEntries([...totals].sort((a, b) => b[1] - a[1]));
}

function timedRuns(graph: sw.Graph, feeds: Record<string, sw.Feed>): sw.NodeTime[][] {
  try {
    return Array.from({ length: PROFILE_RUNS }, () => graph.profile(feeds));
  } catch (cause) {
    throw new Error(`${(cause as Error).message}. ${adviceFor(graph)}`, { cause });
  }
}

function profileOf(graph: sw.Graph, settings: Settings): Report['profile'] {
  const feeds = feedsFor(graph, settings);
  const runs = timedRuns(graph, feeds);
  const fastest = runs[0].map((node, i) => ({
    ...node,
    ms: Math.min(...runs.map((run) => run[i].ms)),
  }));
  return {
    shapes: Object.fromEntries(
      Object.entries(feeds).flatMap(([name, feed]) =>
        feed instanceof sw.Tensor ? [[name, feed.shape]] : [],
      ),
    ),
    ms: totalsByOperator(fastest, ({ ms }) => ms),
  };
}

export async function inspect(
  model: string,
  settings: Settings,
  profile: boolean,
): Promise<Report> {
  await sw.init();
  let imported: sw.Graph;
  try {
    imported = await sw.loadOnnx(model, { optimize: false });
  } catch (error) {
    if (!(error instanceof sw.UnsupportedModelError)) throw error;
    return { inputs: error.inputs, outputs: error.outputs, unsupported: error.unsupported };
  }
  const before = totalsByOperator(imported.nodes, () => 1);
  imported.dispose();
  const graph = withSizes(await sw.loadOnnx(model), settings);
  return {
    inputs: graph.inputs,
    outputs: graph.outputs,
    metadata: Object.keys(graph.metadata).length > 0 ? graph.metadata : undefined,
    operators: { before, after: totalsByOperator(graph.nodes, () => 1) },
    unsupported: [],
    profile: profile ? profileOf(graph, settings) : undefined,
  };
}
