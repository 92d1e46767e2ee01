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

const LAYOUTS = {
  'row-major': (x) => x,
  'column-major': (x) => x.transpose().copy().transpose(),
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

function replay([name, encodedArgs, answer, tolerance, mutates], input) {
  const args = toArgument(encodedArgs, input);
  const call = () => (name in sw ? sw[name](...args) : args[0][name](...args.slice(1)));
  if (answer?.$raises) return assert.throws(call, { name: 'TensorError', code: answer.$raises });
  const result = call();
  assertAnswer(mutates ? args[0] : result, answer, tolerance);
}

const folder = new URL('answers/', import.meta.url);
for (const file of readdirSync(folder)) {
  const lines = readFileSync(new URL(file, folder), 'utf8').trimEnd().split('\n');
  const records = lines.map((line) => JSON.parse(line));
  const inputs = records.filter((record) => !Array.isArray(record));

  test(`${file.replace('.jsonl', '')} agrees with NumPy`, () => {
    const failures = [];
    records.forEach((record, line) => {
      if (!Array.isArray(record)) return;
      for (const [layout, arrange] of Object.entries(LAYOUTS)) {
        try {
          sw.scope(() => replay(record, (i) => arrange(toTensor(inputs[i]))));
        } catch (error) {
          failures.push(`${file}:${line + 1}: ${record[0]}, ${layout}: ${error.message}`);
        }
      }
    });
    assert.ok(
      failures.length === 0,
      [`${failures.length} failed`, ...failures.slice(0, 20)].join('\n'),
    );
  });
}
