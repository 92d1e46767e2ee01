// Replays the calls that generate.py recorded, and compares the results with NumPy's.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import * as sw from 'stridewise';

await sw.init();

const ARRAYS = {
  bool: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  float16: Uint16Array,
  float32: Float32Array,
  float64: Float64Array,
};

function toTensor({ $tensor: [dtype, shape, base64] }) {
  const { buffer } = new Uint8Array(Buffer.from(base64, 'base64'));
  return sw.tensor(new ARRAYS[dtype](buffer), { shape, dtype });
}

function toArgument(value, input) {
  if (value === null || typeof value !== 'object') return value;
  if (Array.isArray(value)) return value.map((item) => toArgument(item, input));
  if ('$input' in value) return input(value.$input);
  if ('$number' in value) return Number(value.$number);
  if ('$bigint' in value) return BigInt(value.$bigint);
  return Object.fromEntries(Object.entries(value).map(([k, v]) => [k, toArgument(v, input)]));
}

function assertAnswer(actual, answer, tolerance) {
  if (answer === null || typeof answer !== 'object') return assert.equal(actual, answer);
  if (!('$tensor' in answer)) {
    if (Array.isArray(answer)) assert.equal(actual.length, answer.length);
    for (const key of Object.keys(answer)) assertAnswer(actual[key], answer[key], tolerance);
    return;
  }
  const [dtype, shape] = answer.$tensor;
  assert.deepEqual([actual.dtype, [...actual.shape]], [dtype, shape]);
  const [values, expected] = [actual, toTensor(answer)].map((x) => [x.toArray()].flat(Infinity));
  const isApproximate = tolerance > 0 && dtype.startsWith('float');
  expected.forEach((value, i) => {
    const isClose =
      isApproximate &&
      Number.isFinite(value) &&
      Math.abs(values[i] - value) <= tolerance * Math.max(1, Math.abs(value));
    assert.ok(isClose || Object.is(values[i], value), `element ${i} is ${values[i]}, not ${value}`);
  });
}

const invoke = (name, args) => (name in sw ? sw[name](...args) : args[0][name](...args.slice(1)));

function replay([name, encodedArgs, answer, tolerance, mutates], input) {
  const args = toArgument(encodedArgs, input);
  const call = () => invoke(name, args);
  if (answer?.$raises) return assert.throws(call, { name: 'TensorError', code: answer.$raises });
  const result = call();
  assertAnswer(mutates ? args[0] : result, answer, tolerance);
}

/** They give something other than tensors, or write to one. */
const EAGER_ONLY = ['allclose', 'set'];

/** By function and then by input, how many of the last sizes must be known. */
const KNOWN_SIZES = {
  irfft: [1],
  istft: [2, 1],
  stft: [0, 1],
  unstack: [Infinity],
  warpAffine: [1, 2],
};

/** The same call inside a graph, whose inputs have names for their sizes. */
function replayInGraph([name, encodedArgs, answer, tolerance], input) {
  if (answer?.$raises || EAGER_ONLY.includes(name)) return;
  const feeds = {};
  toArgument(encodedArgs, (i) => (feeds[`x${i}`] = input(i)));
  const specs = Object.entries(feeds).map(([key, { dtype, shape }], i) => {
    const firstKnown = shape.length - (KNOWN_SIZES[name]?.[i] ?? 0);
    const named = shape.map((size, axis) => (axis < firstKnown ? `${key}_${axis}` : size));
    return [key, { dtype, shape: named }];
  });
  const isSingle = '$tensor' in answer;
  const graph = sw.graph(Object.fromEntries(specs), (symbols) => {
    const result = invoke(
      name,
      toArgument(encodedArgs, (i) => symbols[`x${i}`]),
    );
    return isSingle ? { result } : { ...result };
  });
  const outputs = graph.run(feeds);
  const parts = Array.isArray(answer) ? Object.values(outputs) : outputs;
  assertAnswer(isSingle ? outputs.result : parts, answer, tolerance);
}

const WAYS = {
  'row-major': replay,
  'column-major': (record, input) => replay(record, (i) => input(i).T.copy().T),
  'in a graph': replayInGraph,
};

const folder = new URL('answers/', import.meta.url);
for (const file of readdirSync(folder)) {
  const lines = readFileSync(new URL(file, folder), 'utf8').trimEnd().split('\n');
  const records = lines.map((line) => JSON.parse(line));
  const inputs = records.filter((record) => !Array.isArray(record));

  test(`${file.replace('.jsonl', '')} agrees with NumPy`, () => {
    const failures = [];
    records.forEach((record, line) => {
      if (!Array.isArray(record)) return;
      for (const [way, check] of Object.entries(WAYS)) {
        try {
          sw.scope(() => check(record, (i) => toTensor(inputs[i])));
        } catch (error) {
          failures.push(`${file}:${line + 1}: ${record[0]}, ${way}: ${error.message}`);
        }
      }
    });
    assert.ok(
      failures.length === 0,
      [`${failures.length} failed`, ...failures.slice(0, 20)].join('\n'),
    );
  });
}
