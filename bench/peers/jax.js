/** @import { Library } from '../types.js' */
import { defaultDevice, init, jit, lax, nn, numpy as np } from '@jax-js/jax';

// Its float64 arrays test against this type, which Node 20 lacks.
globalThis.Float16Array ??= class {};

await init('wasm');
defaultDevice('wasm');

/** Its slices have no step, so a step is a flip or an index. */
function sliceAxis(x, { first, step, count }, axis) {
  const before = Array(axis).fill([]);
  if (step === 1) return x.slice(...before, [first, first + count]);
  if (step === -1) return np.flip(x.slice(...before, [first + 1 - count, first + 1]), axis);
  const { shape } = x;
  if (shape[axis] === count * step) {
    return x.reshape(shape.toSpliced(axis, 1, count, step)).slice(...before, [], first);
  }
  return np.take(x, np.arange(first, first + count * step, step, { dtype: np.int32 }), axis);
}

/** @type {Record<string, (inputs: np.Array[], params: any) => np.Array>} */
const OPERATORS = {
  gatherElements: ([x, indices], { axis }) => np.takeAlongAxis(x, indices, axis),
  take: ([x, ids]) => np.take(x, ids, 0),
  slice: ([x], { slices }) => slices.reduce(sliceAxis, x),
  reduce: ([x], { kind, axes }) => np[kind](x, axes),
  argmax: ([x], { axis }) => np.argmax(x, axis),
  where: ([mask, x, y]) => np.where(mask, x, y),
  maskedFill: ([mask, x], { fill }) => np.where(mask, x, fill),
  softmax: ([x]) => nn.softmax(x),
  topk: ([x], { k }) => lax.topK(x, k)[0],
  channelsFirst: ([x]) => np.transpose(x, [2, 0, 1]),
  add: ([x, y]) => np.add(x, y),
  matmul: ([x, y]) => np.matmul(x, y),
};

/** @type {Library['prepare']} */
export function prepare({ op, params }, inputs) {
  const operator = OPERATORS[op];
  if (!operator) return undefined;
  // It keeps bools in 32 bits and has no 8-bit type.
  const arrays = inputs.map(({ data, shape, dtype }) =>
    np.array(data instanceof Uint8Array ? new Int32Array(data) : data, {
      shape,
      dtype: dtype === 'uint8' ? 'int32' : dtype,
    }),
  );
  const compiled = jit((...traced) => operator(traced, params));
  return {
    run: () => compiled(...arrays.map((array) => array.ref)).blockUntilReady(),
    read: (result) => [result.ref.dataSync()],
    free: (result) => result.dispose(),
    close: () => [compiled, ...arrays].forEach((owner) => owner.dispose()),
  };
}
