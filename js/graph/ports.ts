// Feeds on their way into a run, and outputs on their way back: see bindings/graphs.cpp.
import { listOf, record } from '../base/arguments.js';
import { show, showList, TensorError } from '../base/errors.js';
import { asTensor, type TensorLike } from '../convert/operands.js';
import { about } from '../runtime/call.js';
import {
  Fields,
  fields,
  readList,
  readNumber,
  readString,
  type Attribute,
} from '../runtime/message.js';
import { handleOf, readTensor, type Tensor } from '../tensor/tensor.js';
import { readType, type TensorType } from '../tensor/type.js';
import { readNamedTypes, type NamedType } from './nodes.js';

/** What `tensor` takes; for a sequence, an array of those; for an absent optional, `null`. */
export type Feed = TensorLike | readonly TensorLike[] | null;

export interface Ports {
  inputs: NamedType[];
  places: Map<string, number>;
  /** The inputs after these have defaults. */
  requiredCount: number;
  /** A model may name an output twice. */
  outputNames: string[];
}

const enum PortKind {
  Absent = -1,
  Sequence = -2,
  NotGiven = -3,
}

export function readPorts(): Ports {
  const inputs = readNamedTypes();
  const places = new Map(inputs.map(({ name }, place) => [name, place]));
  return { inputs, places, requiredCount: readNumber(), outputNames: readList(readString) };
}

/** Ports as a file declares them: `null` for a type that is missing or unsupported. */
export function readDeclaredPorts(): Record<string, TensorType | null> {
  return Object.fromEntries(
    readList(() => [readString(), readNumber() ? readType() : null] as const),
  );
}

function convertFeed(value: unknown, type: TensorType): Tensor | Tensor[] | PortKind {
  if (type.optional && (value === null || value === undefined)) return PortKind.Absent;
  if (!type.sequence) return asTensor(value, type.dtype);
  return listOf('a sequence', value, (element) => asTensor(element, type.dtype));
}

/** A feed for each input in order, and then the names that are no input's. */
export function encodeFeeds({ inputs, places }: Ports, feeds: unknown = {}): Attribute {
  const converted = inputs.map((): Tensor | Tensor[] | PortKind => PortKind.NotGiven);
  const unknown: string[] = [];
  for (const [name, value] of Object.entries(record('the feeds', feeds))) {
    const place = places.get(name);
    if (place === undefined) unknown.push(name);
    else converted[place] = about('input', name, () => convertFeed(value, inputs[place]));
  }
  // Handles are taken last, since a getter may dispose of an earlier feed.
  const encoded = converted.map((feed) => {
    if (typeof feed === 'number') return feed;
    return Array.isArray(feed) ? fields(PortKind.Sequence, feed.map(handleOf)) : handleOf(feed);
  });
  return fields(new Fields(encoded), unknown);
}

/** Whether each output is wanted; an empty list if all are. */
export function encodeWanted({ outputNames }: Ports, names: unknown): boolean[] {
  if (names === undefined) return [];
  const wanted = new Set(listOf('outputs', names, (name) => name));
  const flags = outputNames.map((name) => wanted.delete(name));
  for (const name of wanted) {
    const known = showList(outputNames);
    throw new TensorError('value', `unknown output ${show(name)}; the outputs are ${known}`);
  }
  return flags;
}

export function readOutputs({ outputNames }: Ports): Record<string, Tensor | Tensor[] | null> {
  const outputs: [string, Tensor | Tensor[] | null][] = [];
  for (const name of outputNames) {
    const kind: PortKind = readNumber();
    if (kind === PortKind.Absent) outputs.push([name, null]);
    else if (kind === PortKind.Sequence) outputs.push([name, readList(readTensor)]);
    else if (kind !== PortKind.NotGiven) outputs.push([name, readTensor()]);
  }
  return Object.fromEntries(outputs);
}
