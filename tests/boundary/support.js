import assert from 'node:assert/strict';
import { runInNewContext } from 'node:vm';

/** A small heap, so that a size which gets past the checks fails quickly. */
export const MAX_BYTES = 2 ** 26;

/** Seeded and quick. For a longer search: BOUNDARY_RUNS=100 BOUNDARY_SEED=2 node --test ... */
export const runs = (count) => ({
  seed: Number(process.env.BOUNDARY_SEED ?? 1),
  numRuns: count * Number(process.env.BOUNDARY_RUNS ?? 1),
});

export const isPlain = (value) =>
  Array.isArray(value) || (value != null && Object.getPrototypeOf(value) === Object.prototype);

/** The path to every argument, and to everything inside one. */
export const pathsIn = (value) =>
  Object.entries(isPlain(value) ? value : {}).flatMap(([key, inner]) => [
    [key],
    ...pathsIn(inner).map((path) => [key, ...path]),
  ]);

export const valueAt = (root, path) => path.reduce((value, key) => value[key], root);

export function setAt(root, path, value) {
  valueAt(root, path.slice(0, -1))[path.at(-1)] = value;
}

/**
 * `{ result }` or `{ error }`. The error must be a `TensorError`, and one that a check raised: the
 * library also wraps the engine's own, which would hide a missing check.
 */
export function attempt(sw, action) {
  try {
    return { result: action() };
  } catch (error) {
    assertClean(sw, error);
    return { error };
  }
}

export function assertClean(sw, error) {
  if (!(error instanceof sw.TensorError)) throw error;
  assert.match(error.code, /^(shape|dtype|index|value|memory|model|state)$/);
  assert.doesNotMatch(error.message, /internal|too few attributes/);
  const isEngines = [TypeError, RangeError, WebAssembly.RuntimeError].some(
    (kind) => error.cause instanceof kind,
  );
  if (isEngines && !/revoked/.test(error.message)) throw error;
}

export function detached() {
  const array = Int32Array.of(1, 0);
  structuredClone(array, { transfer: [array.buffer] });
  return array;
}

export function revoked() {
  const { proxy, revoke } = Proxy.revocable(() => {}, {});
  revoke();
  return proxy;
}

/** What no argument, option or entry may be. Each is made anew, given the library. */
export const NEVER_VALID = {
  symbol: () => Symbol('x'),
  function: () => () => 1,
  word: () => 'nonsense',
  date: () => new Date(0),
  map: () => new Map([['axis', 0]]),
  promise: () => Promise.resolve(1),
  boxed: () => Object(1),
  unknownKey: () => ({ dim: 0 }),
  detached,
  detachedBuffer: () => detached().buffer,
  detachedRow: () => [detached()],
  outOfBounds() {
    const buffer = new ArrayBuffer(16, { maxByteLength: 16 });
    const array = new Int32Array(buffer, 8, 2);
    buffer.resize(4);
    return array;
  },
  sparse: () => [1, , 0],
  vastAndSparse: () => Array(2 ** 32 - 1),
  cyclic() {
    const array = [];
    array.push(array);
    return array;
  },
  lyingLength: () =>
    new Proxy([1, 0], { get: (list, key) => (key === 'length' ? '2' : list[key]) }),
  revoked,
  disposed: (sw) => sw.scope(() => new WeakRef(sw.ones([4, 4]))).deref(),
  escapedSymbol(sw) {
    let escaped;
    sw.graph({ x: { shape: [4, 4] } }, ({ x }) => ({ y: (escaped = x.abs()) })).dispose();
    return escaped;
  },
  clone: (sw) => Object.assign(Object.create(sw.Tensor.prototype), sw.ones([4, 4])),
  proxyOfTensor: (sw) => new Proxy(sw.ones([4, 4]), {}),
};

const constants = (...values) => values.map((value) => () => value);

/** What is valid in some places and not in others. */
export const ODD = [
  ...constants(undefined, null, true, false, '', '::-1', '..., None', 'int64', 'float16', 'bool'),
  ...constants(NaN, 0.5, -0, 0, -1, 3, -5, 17, Infinity, -Infinity, 1e300, 5e-324),
  ...constants(2 ** 31 - 1, 2 ** 31, -(2 ** 31), 2 ** 32 + 1, 2 ** 53, -(2 ** 63), 2 ** 64),
  ...constants(1n, -1n, 2n ** 63n, -(2n ** 63n), 2n ** 64n, 10n ** 400n),
  () => [],
  () => [[]],
  () => [0, 0],
  () => [-1, -1],
  () => [1, [2]],
  () => [2 ** 31 - 1, 0],
  () => [0, 2 ** 16, 2 ** 16],
  () => Array(17).fill(1),
  () => ({}),
  () => Object.create(null),
  () => ({ type: 'int64', data: [1n, 0n], dims: [2] }),
  () => ({ type: 'float32', data: new Float32Array(4), dims: [-2, -2] }),
  () => ({ data: new Uint8ClampedArray(16), width: 2, height: 2 }),
  () => ({ data: [], width: 2 ** 40, height: 0 }),
  () => new ArrayBuffer(8),
  () => new DataView(new ArrayBuffer(8)),
  () => new Int32Array(new ArrayBuffer(8, { maxByteLength: 64 })),
  () => new Float32Array(new SharedArrayBuffer(16)),
  () => new (globalThis.Float16Array ?? Uint16Array)(4),
  () => runInNewContext('BigInt64Array.of(1n, 0n)'),
  (sw) => sw.tensor(1n),
  (sw) => sw.tensor([NaN, -Infinity]),
  (sw) => sw.zeros([0, 4]),
  (sw) => sw.ones([4, 4], { dtype: 'float16' }).flip(),
  (sw) => sw.tensor([2n ** 64n - 1n], { dtype: 'uint64' }),
  (sw) => sw.broadcastTo(true, [4, 4]),
  (sw) => sw.ones(Array(16).fill(1)),
  (sw) => sw.arange(2).view(),
  (sw) => Object.freeze(sw.ones([4, 4])),
  (sw) => sw.graph({}, () => ({})),
];
