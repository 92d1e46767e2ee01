// Feeds on their way into a run, and outputs on their way back: see bindings/graphs.cpp.
import { listOf, record } from '../base/arguments.js';
import { PortKind } from '../base/constants.generated.js';
import { dtypeOfArray, sizeOf, storesBitsOf } from '../base/dtypes.js';
import { show, showList, TensorError } from '../base/errors.js';
import { arrayLength, type TypedArray } from '../base/typed-array.js';
import { fromData } from '../convert/into-heap.js';
import { followed } from '../convert/lent-views.js';
import { asTensor, type TensorLike } from '../convert/operands.js';
import { about } from '../runtime/call.js';
import { core } from '../runtime/core.js';
import {
  fields,
  Fields,
  readList,
  readNumber,
  readString,
  request,
  type Attribute,
} from '../runtime/message.js';
import { Resource } from '../runtime/resource.js';
import { isTracing } from '../tensor/open-trace.js';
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

/** The shape that `length` elements must have to be of that type, if only one fits. */
function shapeFor(length: number, { shape }: TensorType): number[] | undefined {
  const known = shape?.filter((size) => typeof size === 'number') ?? [];
  if (!shape || shape.length === 1 || shape.length > known.length + 1) return undefined;
  const rest = length / sizeOf(known);
  if (shape.length === known.length ? length !== sizeOf(known) : !Number.isInteger(rest))
    return undefined;
  return shape.map((size) => (typeof size === 'number' ? size : rest));
}

/** A typed array has no shape of its own, and may hold the bits of float16 or bool. */
function convertTensor(value: unknown, type: TensorType): Tensor {
  const own = dtypeOfArray(value);
  if (!own) return asTensor(value, type.dtype);
  const dtype = storesBitsOf(own, type.dtype) ? type.dtype : own;
  return fromData(value, {
    dtype,
    shape: shapeFor(arrayLength(followed(value as TypedArray)), type),
  });
}

export function convertFeed(value: unknown, type: TensorType): Tensor | Tensor[] | PortKind {
  if (type.optional && (value === null || value === undefined)) return PortKind.Absent;
  if (!type.sequence) return convertTensor(value, type);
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
function encodeWanted({ outputNames }: Ports, names: unknown): boolean[] {
  if (names === undefined) return [];
  const wanted = new Set(listOf('outputs', names, (name) => name));
  const flags = outputNames.map((name) => wanted.delete(name));
  for (const name of wanted) {
    const known = showList(outputNames);
    throw new TensorError('value', `unknown output ${show(name)}; the outputs are ${known}`);
  }
  return flags;
}

function readOutputs({ outputNames }: Ports): Record<string, Tensor | Tensor[] | null> {
  const outputs: [string, Tensor | Tensor[] | null][] = [];
  for (const name of outputNames) {
    const kind: PortKind = readNumber();
    if (kind === PortKind.Absent) outputs.push([name, null]);
    else if (kind === PortKind.Sequence) outputs.push([name, readList(readTensor)]);
    else if (kind !== PortKind.NotGiven) outputs.push([name, readTensor()]);
  }
  return Object.fromEntries(outputs);
}

export function liveHandle(graph: Resource): number {
  const handle = Resource.handleOf(graph);
  if (!handle) throw new TensorError('state', 'the graph was disposed');
  return handle;
}

/** Runs the graph; or, if a feed is symbolic, adds it to the graph that is being traced. */
export function runGraph(
  graph: Resource,
  ports: Ports,
  feeds: unknown,
  outputs?: unknown,
): Record<string, unknown> {
  const wanted = encodeWanted(ports, outputs);
  const encoded = encodeFeeds(ports, feeds);
  if (isTracing()) {
    request(core().traceRun, liveHandle(graph), encoded, wanted);
    if (readNumber()) return readOutputs(ports);
  }
  request(core().runGraph, liveHandle(graph), encoded, wanted);
  return readOutputs(ports);
}
