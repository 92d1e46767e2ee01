// The nodes of a graph, as bindings/graphs.cpp writes them.
import { readList, readNumber, readString } from '../runtime/message.js';
import { readType, type TensorType } from '../tensor/type.js';

/** A value of a graph. */
export interface NamedType extends TensorType {
  name: string;
}

/** An operation of a graph. */
export interface GraphNode {
  /** ONNX's name, where one exists. */
  op: string;
  name: string;
  inputs: NamedType[];
  outputs: NamedType[];
  /** Only for a node of a subgraph: those around it, outermost first, such as `'If_0/then_branch'`. */
  within?: string[];
}

/** A node with the time that it took. */
export interface NodeTime extends GraphNode {
  /** Milliseconds. Those of an `If` or a `Loop` leave out the nodes within it. */
  ms: number;
}

export function readNamedTypes(): NamedType[] {
  return readList(() => ({ name: readString(), ...readType() }));
}

/** One list, in which the nodes of a subgraph follow the node that it belongs to. */
export function readNodes(nodes: GraphNode[] = [], within: string[] = []): GraphNode[] {
  for (let left = readNumber(); left > 0; left--) {
    const [op, name] = [readString(), readString()];
    const node = { op, name, inputs: readNamedTypes(), outputs: readNamedTypes() };
    nodes.push(within.length > 0 ? { ...node, within: [...within] } : node);
    readList(() => readNodes(nodes, [...within, `${name}/${readString()}`]));
  }
  return nodes;
}
