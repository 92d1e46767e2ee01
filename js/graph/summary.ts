import { showShape, type TensorType } from '../tensor/type.js';
import type { Graph, GraphNode, NodeTime } from './graph.js';

/** Longer cells push their own row aside, not every row. */
const WIDEST_COLUMN = 48;

export function showType({ dtype, shape }: TensorType): string {
  return dtype + showShape(shape);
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

/** One row for each input, node and output. */
export function summarize(graph: Graph, nodes: readonly (GraphNode | NodeTime)[]): string {
  const portRows = (kind: string, ports: Record<string, TensorType>): string[][] =>
    Object.entries(ports).map(([name, type]) => [kind, name, showType(type)]);
  const nodeRows = nodes.map((node) => [
    node.op,
    node.name,
    node.outputs.map(showType).join(', '),
    'ms' in node ? `${node.ms.toFixed(3)} ms` : '',
  ]);
  return alignColumns([
    ...portRows('input', graph.inputs),
    ...nodeRows,
    ...portRows('output', graph.outputs),
  ]);
}
