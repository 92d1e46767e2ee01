// The feeds that a model is profiled on.
import * as sw from '../index.js';

/** What the command line says of the inputs. */
export interface Settings {
  dims: Map<string, number>;
  shapes: Map<string, number[]>;
  /** One number for all elements, or one for each. */
  values: Map<string, number[]>;
}

/** The graph with those sizes fixed. It takes over `graph`. */
export function withSizes(graph: sw.Graph, { dims, shapes }: Settings): sw.Graph {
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

function filled(name: string, { dtype, shape }: sw.TensorType, values = [0]): sw.Tensor {
  if (!shape) throw new Error(`the rank of ${name} is unknown; set it with --shape`);
  const sizes = shape.map((size) => (typeof size === 'number' ? size : 1));
  try {
    if (values.length > 1) return sw.tensor(values, { dtype, shape: sizes });
    return sw.full(sizes, sw.tensor(values[0], { dtype }));
  } catch (cause) {
    throw new Error(`input ${name}: ${(cause as Error).message}`, { cause });
  }
}

/** Zeros, but for the values given. An open size is 1, a sequence is empty and an optional absent. */
export function feedsFor(
  graph: sw.Graph,
  { values }: Settings,
): Record<string, sw.Tensor | [] | null> {
  const { inputs } = graph;
  for (const name of values.keys()) {
    if (!Object.hasOwn(inputs, name)) throw new Error(`no input is named ${name}`);
  }
  const feeds = graph.inputNames.map((name): [string, sw.Tensor | [] | null] => {
    const type = inputs[name];
    if (type.optional || type.sequence) return [name, type.optional ? null : []];
    return [name, filled(name, type, values.get(name))];
  });
  return Object.fromEntries(feeds);
}

/** What to try when a run on those feeds fails. */
export function adviceFor(graph: sw.Graph): string {
  const sizes = Object.values(graph.inputs).flatMap(({ shape }) => shape ?? []);
  const guessed = sizes.some((size) => typeof size !== 'number')
    ? 'Sizes that the model leaves open were guessed as 1; set them with --dim or --shape. '
    : '';
  return `${guessed}Inputs hold zeros unless --value sets them.`;
}
