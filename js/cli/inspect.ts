import * as sw from '../index.js';

/** Sizes from the command line. */
export interface Sizes {
  dims: Map<string, number>;
  shapes: Map<string, number[]>;
}

/** What `stridewise inspect --json` prints. A model that cannot load has only `unsupported`. */
export interface Report {
  inputs?: Record<string, sw.TensorType>;
  outputs?: Record<string, sw.TensorType>;
  /** How many nodes there are of each operator. */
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

function withSizes(graph: sw.Graph, { dims, shapes }: Sizes): sw.Graph {
  if (dims.size + shapes.size === 0) return graph;
  const unused = new Set(dims.keys());
  const specs = new Map<string, Pick<sw.TensorType, 'shape'>>();
  for (const [name, { shape }] of Object.entries(graph.inputs)) {
    const set = shape?.map((size) => {
      if (typeof size !== 'string') return size;
      unused.delete(size);
      return dims.get(size) ?? size;
    });
    specs.set(name, { shape: set ?? null });
  }
  for (const [name, shape] of shapes) specs.set(name, { shape });
  if (unused.size > 0) throw new Error(`no input has a dimension named ${[...unused].join(', ')}`);
  const retyped = graph.withInputs(Object.fromEntries(specs));
  graph.dispose();
  return retyped;
}

function profileOf(graph: sw.Graph): Report['profile'] {
  const feeds = Object.entries(graph.inputs).map(([name, { dtype, shape }]) => {
    if (!shape) throw new Error(`the rank of ${name} is unknown; set it with --shape`);
    const sizes = shape.map((size) => (typeof size === 'number' ? size : 1));
    return [name, sw.zeros(sizes, { dtype })] as const;
  });
  const runs = Array.from({ length: PROFILE_RUNS }, () => graph.profile(Object.fromEntries(feeds)));
  const fastest = runs[0].map((node, i) => ({
    ...node,
    ms: Math.min(...runs.map((run) => run[i].ms)),
  }));
  return {
    shapes: Object.fromEntries(feeds.map(([name, { shape }]) => [name, shape])),
    ms: totalsByOperator(fastest, ({ ms }) => ms),
  };
}

export async function inspect(model: string, sizes: Sizes, profile: boolean): Promise<Report> {
  await sw.init();
  let imported: sw.Graph;
  try {
    imported = await sw.loadOnnx(model, { optimize: false });
  } catch (error) {
    if (error instanceof sw.UnsupportedModelError) return { unsupported: error.unsupported };
    throw error;
  }
  const before = totalsByOperator(imported.nodes, () => 1);
  imported.dispose();
  const graph = withSizes(await sw.loadOnnx(model), sizes);
  return {
    inputs: graph.inputs,
    outputs: graph.outputs,
    operators: { before, after: totalsByOperator(graph.nodes, () => 1) },
    unsupported: [],
    profile: profile ? profileOf(graph) : undefined,
  };
}
