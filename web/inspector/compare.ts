// What optimisation did to each node. The library keeps no record of that, but a value keeps its
// name, so it follows from the two lists of nodes.
import type { GraphNode, NamedType } from 'stridewise';

export type Fate = 'kept' | 'fused' | 'folded' | 'removed';

export interface NodeRow {
  op: string;
  name: string;
  outputs: NamedType[];
  /** The subgraphs around it, outermost first. */
  within: string[];
  /** Before optimisation, what became of the node; after it, what the node took in. */
  note: string;
}

export interface Comparison {
  before: (NodeRow & { fate: Fate })[];
  after: NodeRow[];
}

const namesOf = (values: NamedType[]): string[] => values.map(({ name }) => name).filter(Boolean);

/** The nodes that depend on no input's elements, but on constants and shapes alone. */
function findStatic(nodes: GraphNode[], inputs: string[]): Set<GraphNode> {
  const varying = new Set(inputs);
  const found = new Set<GraphNode>();
  for (const node of nodes) {
    const readsElements = node.op !== 'Shape' && node.op !== 'Size';
    if (readsElements && node.inputs.some(({ name }) => varying.has(name))) {
      for (const name of namesOf(node.outputs)) varying.add(name);
    } else {
      found.add(node);
    }
  }
  return found;
}

/** Whether `inner` lies in all the subgraphs that `outer` does. */
const isWithin = (inner: GraphNode, outer: GraphNode): boolean =>
  outer.within?.every((subgraph) => inner.within?.includes(subgraph)) ?? true;

/** For each node of `after`, the nodes of `before` whose work it does, in order. */
function findOrigins(before: GraphNode[], after: GraphNode[]): GraphNode[][] {
  // Two subgraphs may each have a value of one name.
  const producers = new Map<string, number[]>();
  before.forEach((node, i) => {
    for (const name of namesOf(node.outputs))
      producers.set(name, [...(producers.get(name) ?? []), i]);
  });
  const claimed = new Set<number>();
  const claim = (name: string, fits: (producer: GraphNode) => boolean): number | undefined => {
    const found = producers.get(name)?.find((i) => !claimed.has(i) && fits(before[i]));
    if (found !== undefined) claimed.add(found);
    return found;
  };
  // Not their inputs: packed weights may bear the name of a value that is gone.
  const surviving = new Set(after.flatMap((node) => namesOf(node.outputs)));
  return after.map((node) => {
    // The nodes of a decided If move out of their branch.
    const last =
      claim(node.outputs[0]?.name, (origin) => isWithin(origin, node) && origin.op === node.op) ??
      claim(node.outputs[0]?.name, (origin) => isWithin(origin, node) && origin.op !== 'If');
    if (last === undefined) return [];
    if (before[last].op === node.op) return [before[last]];

    // A fusion takes the place of the last node of its pattern, so the rest lie behind that one.
    const behind = [last];
    for (const i of behind) {
      for (const { name } of before[i].inputs) {
        if (surviving.has(name)) continue;
        const producer = claim(name, (origin) => isWithin(before[i], origin) && origin.op !== 'If');
        if (producer !== undefined) behind.push(producer);
      }
    }
    // Those that its inputs do not reach only made constants, or repeated another node.
    const reached = new Set(namesOf(node.inputs));
    return behind
      .sort((a, b) => a - b)
      .map((i) => before[i])
      .filter((origin) => {
        if (origin !== before[last] && !origin.inputs.some(({ name }) => reached.has(name)))
          return false;
        for (const name of namesOf(origin.outputs)) reached.add(name);
        return origin.op !== 'Identity';
      });
  });
}

export function compare(before: GraphNode[], after: GraphNode[], inputs: string[]): Comparison {
  const fates = new Map<GraphNode, { fate: Fate; note: string }>();
  const origins = findOrigins(before, after);
  const rows = after.map(({ op, name, outputs, within = [] }, i) => {
    const main = origins[i].find((origin) => origin.op === op);
    const absorbed = origins[i].filter((origin) => origin !== main);
    if (main) fates.set(main, { fate: 'kept', note: '' });
    for (const origin of absorbed) fates.set(origin, { fate: 'fused', note: `fused into ${op}` });
    const ops = absorbed.map((origin) => origin.op).join(', ');
    const note = ops && (main ? `+ ${ops}` : `from ${ops}`);
    return { op, name: main?.name ?? name, outputs, within, note };
  });
  const staticNodes = findStatic(before, inputs);
  return {
    before: before.map((node) => {
      const { op, name, outputs, within = [] } = node;
      const fate: Fate = staticNodes.has(node) ? 'folded' : 'removed';
      return { op, name, outputs, within, ...(fates.get(node) ?? { fate, note: fate }) };
    }),
    after: rows,
  };
}
