// Every function and method, with arguments that run the user's code each time that they are read.
import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import fc from 'fast-check';
import { invoke, operands, plain, validCalls } from '../support/calls.js';
import { attempt, isPlain, MAX_BYTES, revoked, runs } from './support.js';

const require = createRequire(import.meta.url);
const wasm = require('node:fs').readFileSync(require.resolve('stridewise/stridewise.wasm'));
const compiled = await WebAssembly.compile(wasm);

/** A heap never shrinks, so growing it again and again takes new copies of the library. */
async function newLibrary() {
  delete require.cache[require.resolve('stridewise')];
  const library = require('stridewise');
  await library.init({ wasm: compiled, maxBytes: MAX_BYTES });
  return library;
}

let sw = await newLibrary();
const calls = validCalls(sw);

/** The same value, which calls `onRead` when anything is asked of it. */
function watched(value, onRead, asForeign) {
  const watch = (inner) => watched(inner, onRead, asForeign);
  if (value instanceof sw.Tensor && asForeign(value)) return watch(value.toObject());
  if (ArrayBuffer.isView(value)) {
    for (const key of ['length', 'buffer', 'byteOffset', 'byteLength', Symbol.toStringTag]) {
      const truth = value[key];
      Object.defineProperty(value, key, { get: () => (onRead(), truth) });
    }
  }
  if (!isPlain(value)) return value;
  for (const key of Object.keys(value)) value[key] = watch(value[key]);
  const trap =
    (name) =>
    (...all) => (onRead(), Reflect[name](...all));
  return new Proxy(value, new Proxy({}, { get: (_, name) => trap(name) }));
}

const throwing = (makeThrown) => () => {
  throw makeThrown();
};

/** What the user's code does. After a `harmless` one the result must be the usual one. */
const HARMLESS = {
  grow() {
    const { heapBytes } = sw.memory();
    sw.zeros([heapBytes / 4]).dispose();
    assert.ok(sw.memory().heapBytes > heapBytes);
  },
  reenter: ({ x }) => sw.scope(() => sw.concat(Array(300).fill(x)).at('::7, [1]').sum().item()),
  reenterAndFail: ({ x }) => assert.throws(() => x.at(9), { code: 'index' }),
  trace: ({ x }) => sw.graph({ a: {} }, ({ a }) => ({ b: a.add(x) })).dispose(),
};
const HARMFUL = {
  throwError: throwing(() => new Error('mine')),
  throwNothing: throwing(() => undefined),
  throwFrozen: throwing(() => Object.freeze(new sw.TensorError('value', 'mine'))),
  dispose(all) {
    for (const each of Object.values(all)) each.dispose?.();
    // These take over the handles.
    for (let i = 0; i < 9; i++) sw.zeros([1], { dtype: 'int8' });
  },
};

/** Makes the call, with `meddle` run at the `when`th read. Gives the outcome and the count of reads. */
function meddled({ name, argumentsOf }, foreign, when, meddle) {
  return sw.scope(() => {
    const all = operands(sw);
    const { tensors } = sw.memory();
    const target = all.x.at('...');
    let reads = 0;
    const onRead = () => void (reads++ === when && meddle(all));
    const given = argumentsOf(all);
    const needsItself = (tensor) =>
      name === 'sharesMemory' || (/^(set|view)$/.test(name) && tensor === given[0]);
    const asForeign = (tensor) => foreign && !needsItself(tensor);
    const args = given.map((each) => watched(each, onRead, asForeign));
    const made = sw.memory().tensors;
    const { result, error } = attempt(sw, () => invoke(sw, name, args));
    const count = reads;
    reads = Infinity;
    if (error) assert.ok(sw.memory().tensors <= Math.max(made, tensors));
    return { count, error, result: plain(sw, result), target: target.toArray() };
  });
}

test('reads that throw, dispose, grow the heap or call back give the usual result or an error', async () => {
  const among = (list) => fc.noBias(fc.constantFrom(...list));
  const actions = { ...HARMLESS, ...HARMFUL };
  const untouched = sw.scope(() => operands(sw).x.toArray());
  const seen = new Set();
  const property = fc.asyncProperty(
    among(calls),
    fc.boolean(),
    fc.noBias(fc.nat()),
    among(Object.keys(actions)),
    async (call, foreign, place, action) => {
      if (action === 'grow' && sw.memory().heapBytes > MAX_BYTES / 4) sw = await newLibrary();
      const usual = meddled(call, foreign);
      assert.ifError(usual.error);
      if (usual.count === 0) return;
      const outcome = meddled(call, foreign, place % usual.count, actions[action]);
      if (action in HARMLESS) assert.ifError(outcome.error);
      if (action.startsWith('throw')) assert.ok(outcome.error);
      if (outcome.error) assert.deepEqual(outcome.target, untouched);
      else assert.deepEqual([outcome.result, outcome.target], [usual.result, usual.target]);
      assert.deepEqual([sw.memory().tensors, sw.memory().bytes], [0, 0]);
      seen.add(action);
    },
  );
  await fc.assert(property, runs(1200));
  assert.equal(seen.size, Object.keys(actions).length);
});

const withAxis = (get) => Object.defineProperty({}, 'axis', { get, enumerable: true });

test('whatever a getter throws is the cause of a TensorError', () => {
  const unreadable = Object.defineProperty(new Error(), 'message', { get: throwing(() => 1) });
  for (const thrown of [new RangeError('mine'), Symbol(), null, revoked(), unreadable]) {
    assert.throws(
      () => sw.sum([1], withAxis(throwing(() => thrown))),
      (error) => error instanceof sw.TensorError && error.cause === thrown,
    );
  }
});

test('a getter that calls back without end is stopped before the stack overflows', () => {
  const options = withAxis(() => sw.ones([2]).sum(options));
  assert.match(attempt(sw, () => sw.sum([1], options)).error.message, /keeps calling back/);
  assert.equal(sw.memory().tensors, 0);
});

test('a buffer that a later getter resizes or detaches is read as it then is', () => {
  const buffer = new ArrayBuffer(8, { maxByteLength: 16 });
  const [tracking, fixed] = [new Int32Array(buffer), new Int32Array(buffer, 0, 2)];
  const sumAfter = (array, change) => {
    const options = withAxis(() => (change(), 0));
    return attempt(sw, () => sw.scope(() => sw.sum(array, options).item()));
  };
  assert.equal(sumAfter(tracking, () => (buffer.resize(16), tracking.fill(2))).result, 8n);
  assert.match(sumAfter(fixed, () => buffer.resize(4)).error.message, /out of bounds/);
  const detach = () => structuredClone(buffer, { transfer: [buffer] });
  assert.match(sumAfter(tracking, detach).error.message, /detached/);
});

test('a typed array that lies about itself is read as it is', () => {
  const lies = { length: 1, byteLength: 1e6, buffer: 1e6, [Symbol.toStringTag]: 'Int8Array' };
  const array = Float32Array.of(1, 2, 3);
  for (const key of Reflect.ownKeys(lies)) Object.defineProperty(array, key, { value: lies[key] });
  sw.scope(() => {
    assert.deepEqual(sw.tensor(array).toArray(), [1, 2, 3]);
    sw.tensor([4, 5, 6]).toTypedArray(array);
    assert.deepEqual(sw.tensor([array]).toArray(), [[4, 5, 6]]);
  });
});
