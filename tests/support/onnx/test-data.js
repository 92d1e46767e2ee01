// Reads test cases in ONNX's layout: model.onnx beside test_data_set_N/{input,output}_N.pb.
import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { ONNX_DTYPES } from './dtypes.js';
import { unpackInt32, valuesOf } from './protobuf.js';

/** A `TensorProto` with raw or int32 data, as `{ type, data, dims }`. */
export function readTensor(bytes) {
  const code = Number(valuesOf(bytes, 2)[0]);
  const type = Object.keys(ONNX_DTYPES).find((name) => ONNX_DTYPES[name].code === code);
  const [raw] = valuesOf(bytes, 9);
  const data = new ONNX_DTYPES[type].Array(
    raw ? new Uint8Array(raw).buffer : valuesOf(bytes, 5).flatMap(unpackInt32),
  );
  return { type, data, dims: valuesOf(bytes, 1).map(Number) };
}

/** The path and bytes of each file in a folder or a .tar.gz. */
export function readFiles(path) {
  if (!path.endsWith('.tar.gz')) {
    return readdirSync(path, { recursive: true })
      .filter((name) => /\.(onnx|pb)$/.test(name))
      .map((name) => [name.replaceAll(sep, '/'), readFileSync(join(path, name))]);
  }
  const tar = gunzipSync(readFileSync(path));
  const text = (from, length) => tar.toString('utf8', from, from + length).split('\0')[0];
  const files = [];
  let longName;
  for (let at = 0; tar[at];) {
    const size = parseInt(text(at + 124, 12), 8);
    const content = tar.subarray(at + 512, at + 512 + size);
    const kind = text(at + 156, 1);
    if (kind === '0') files.push([longName ?? `${text(at + 345, 155)}/${text(at, 100)}`, content]);
    longName = undefined;
    if (kind === 'L') longName = text(at + 512, size);
    if (kind === 'x') longName = / path=(.*)/.exec(content.toString())?.[1];
    at += 512 + Math.ceil(size / 512) * 512;
  }
  return files;
}

/** By name, each case's `{ model, dataSets: [{ inputs, outputs }] }`, all still encoded. */
export function readCases(path) {
  const cases = new Map();
  for (const [file, bytes] of readFiles(path)) {
    const parts = /([^/]+)\/(?:model\.onnx|test_data_set_(\d+)\/(input|output)_(\d+)\.pb)$/.exec(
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

/** The feeds of a data set, for a graph's inputs in order. */
export const feedsOf = (graph, { inputs }) =>
  Object.fromEntries(Object.keys(graph.inputs).map((name, i) => [name, readTensor(inputs[i])]));
