// Reads test cases in ONNX's layout: model.onnx beside test_data_set_N/{input,output}_N.pb.
import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { ONNX_DTYPES } from './dtypes.js';
import { unpackInt32, valuesOf } from './protobuf.js';

const dtypeOf = (code) =>
  Object.keys(ONNX_DTYPES).find((name) => ONNX_DTYPES[name].code === Number(code));

/** A `TensorProto` with raw or int32 data, as `{ type, data, dims }`. */
export function readTensor(bytes) {
  const [code] = valuesOf(bytes, 2);
  const type = dtypeOf(code);
  if (!type) throw new Error(`the test data has the dtype ${code}, which no tensor can hold`);
  const [raw] = valuesOf(bytes, 9);
  const data = new ONNX_DTYPES[type].Array(
    raw ? new Uint8Array(raw).buffer : valuesOf(bytes, 5).flatMap(unpackInt32),
  );
  return { type, data, dims: valuesOf(bytes, 1).map(Number) };
}

/** A `TypeProto` as `{ dtype, shape }`, `{ sequence }` or `{ optional }`. */
function readType(bytes) {
  const [[tensor], [sequence], [optional]] = [1, 4, 9].map((tag) => valuesOf(bytes, tag));
  if (sequence) return { sequence: readType(valuesOf(sequence, 1)[0]) };
  if (optional) return { optional: readType(valuesOf(optional, 1)[0]) };
  return { dtype: tensor && dtypeOf(valuesOf(tensor, 1)[0]) };
}

/** A tensor, an array of them for a sequence, or null for an absent optional. */
export function readValue(bytes, type) {
  if (type.sequence) return valuesOf(bytes, 3).map(readTensor);
  if (!type.optional) return readTensor(bytes);
  const [content] = valuesOf(bytes, type.optional.sequence ? 5 : 3);
  return content ? readValue(content, type.optional) : null;
}

/** The `{ name, type }` of a model's inputs and outputs, and the names of its initializers. */
export function readPorts(model) {
  const [graph] = valuesOf(model, 7);
  const ports = (tag) =>
    valuesOf(graph, tag).map((port) => ({
      name: valuesOf(port, 1)[0].toString(),
      type: readType(valuesOf(port, 2)[0] ?? Buffer.alloc(0)),
    }));
  const weights = new Set(valuesOf(graph, 5).map((weight) => String(valuesOf(weight, 8)[0])));
  return { inputs: ports(11), outputs: ports(12), weights };
}

export const isInOurDTypes = ({ dtype, sequence, optional }) =>
  (sequence ?? optional) ? isInOurDTypes(sequence ?? optional) : dtype !== undefined;

/** Groups `[path, bytes]` by case: each is `{ model, dataSets: [{ inputs, outputs }] }`, still encoded. */
export function casesIn(files) {
  const cases = new Map();
  for (const [file, bytes] of files) {
    const parts = /^(.+)\/(?:model\.onnx|test_data_set_(\d+)\/(input|output)_(\d+)\.pb)$/.exec(
      file,
    );
    if (!parts) continue;
    const [, name, set, role, position] = parts;
    if (!cases.has(name)) cases.set(name, { dataSets: [] });
    const found = cases.get(name);
    if (role) (found.dataSets[set] ??= { inputs: [], outputs: [] })[`${role}s`][position] = bytes;
    else found.model = bytes;
  }
  return cases;
}

/** The cases in a folder. */
export const readCases = (path) =>
  casesIn(
    readdirSync(path, { recursive: true })
      .filter((name) => /\.(onnx|pb)$/.test(name))
      .map((name) => [name.replaceAll(sep, '/'), readFileSync(join(path, name))]),
  );

/** The feeds of a data set. It lists the inputs that have no default, or all of them. */
export function feedsOf({ inputs, weights }, dataSet) {
  const feedsAll = dataSet.inputs.length === inputs.length;
  const fed = inputs.filter(({ name }) => feedsAll || !weights.has(name));
  return Object.fromEntries(
    dataSet.inputs.map((bytes, i) => {
      // A tensor's own name, where it is that of an input, says more than its place.
      const own = fed[i].type.dtype && String(valuesOf(bytes, 8)[0]);
      const { name, type } = inputs.find((input) => input.name === own) ?? fed[i];
      return [name, readValue(bytes, type)];
    }),
  );
}
