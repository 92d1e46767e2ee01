import { showShape, type TensorType } from '../tensor/type.js';
import type { GraphNode, NodeTime } from './nodes.js';

interface TypedPorts {
  inputNames: readonly string[];
  inputs: Record<string, TensorType>;
  outputNames: readonly string[];
  outputs: Record<string, TensorType>;
}

/** Longer cells push their own row aside, not every row. */
const WIDEST_COLUMN = 48;

export function showType({ dtype, shape, sequence, optional }: TensorType): string {
  return `${optional ? 'optional ' : ''}${sequence ? 'sequence of ' : ''}${dtype}${showShape(shape)}`;
}

export function alignColumns(rows: readonly string[][]): string {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, i) => {
      widths[i] = Math.min(Math.max(widths.at(i) ?? 0, cell.length), WIDEST_COLUMN);
    });
  }
  const align = (row: string[]): string => row.map((cell, i) => cell.padEnd(widths[i])).join('  ');
  return rows.map((row) => align(row).trimEnd()).join('\n');
}

/** One row for each input, node and output. The nodes of a subgraph are indented under its name. */
export function summarize(graph: TypedPorts, nodes: readonly (GraphNode | NodeTime)[]): string {
  const portRows = (
    kind: string,
    names: readonly string[],
    types: TypedPorts['inputs'],
  ): string[][] => names.map((name) => [kind, name, showType(types[name])]);
  const rows = portRows('input', graph.inputNames, graph.inputs);
  let open: readonly string[] = [];
  for (const node of nodes) {
    const { within = [] } = node;
    const indent = '  '.repeat(within.length);
    const subgraph = within.at(-1);
    if (subgraph !== undefined && subgraph !== open[within.length - 1]) {
      rows.push([`${indent.slice(1)}${subgraph.slice(subgraph.lastIndexOf('/') + 1)}:`]);
    }
    open = within;
    const time = 'ms' in node ? `${node.ms.toFixed(3)} ms` : '';
    rows.push([indent + node.op, node.name, node.outputs.map(showType).join(', '), time]);
  }
  return alignColumns(rows.concat(portRows('output', graph.outputNames, graph.outputs)));
}
