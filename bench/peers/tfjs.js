/** @import { Library } from '../types.js' */
import * as tf from '@tensorflow/tfjs-core';
import '@tensorflow/tfjs-backend-wasm';

tf.enableProdMode();
tf.env().set('WASM_HAS_MULTITHREAD_SUPPORT', false);
await tf.setBackend('wasm');
if (!tf.env().get('WASM_HAS_SIMD_SUPPORT')) throw new Error('tfjs is not using its SIMD build');

/** @type {Record<string, (inputs: tf.Tensor[], params: any) => tf.Tensor | Promise<tf.Tensor>>} */
const OPERATORS = {
  // Its wasm gather gives wrong values with batchDims, so this one gathers by flat offsets.
  gatherElements: ([x, indices], { axis }) =>
    tf.tidy(() => {
      const columns = x.shape[1];
      const offsets =
        axis === 1
          ? tf.add(indices, tf.expandDims(tf.range(0, x.size, columns, 'int32'), 1))
          : tf.add(tf.mul(indices, tf.scalar(columns, 'int32')), tf.range(0, columns, 1, 'int32'));
      return tf.gather(tf.reshape(x, [-1]), tf.reshape(offsets, [-1]));
    }),
  take: ([x, ids]) => tf.gather(x, ids),
  compress: ([x, mask]) => tf.booleanMaskAsync(x, mask),
  slice([x], { slices }) {
    if (slices.every(({ step }) => Math.abs(step) === 1)) {
      const begin = slices.map(({ first, step, count }) => (step > 0 ? first : first + 1 - count));
      const size = slices.map(({ count }) => count);
      const reversed = slices.flatMap(({ step }, axis) => (step < 0 ? [axis] : []));
      return tf.tidy(() => tf.reverse(tf.slice(x, begin, size), reversed));
    }
    const begin = slices.map(({ first }) => first);
    const steps = slices.map(({ step }) => step);
    return tf.stridedSlice(x, begin, x.shape, steps);
  },
  reduce: ([x], { kind, axes }) => tf[kind](x, axes),
  argmax: ([x], { axis }) => tf.argMax(x, axis),
  where: ([mask, x, y]) => tf.where(mask, x, y),
  maskedFill: ([mask, x], { fill }) => tf.where(mask, x, fill),
  softmax: ([x]) => tf.softmax(x),
  topk([x], { k }) {
    const { values, indices } = tf.topk(x, k);
    indices.dispose();
    return values;
  },
  channelsFirst: ([x]) => tf.transpose(x, [2, 0, 1]),
  add: ([x, y]) => tf.add(x, y),
  matmul: ([x, y]) => tf.matMul(x, y),
};

/** @type {Library['prepare']} */
export function prepare({ op, params }, inputs) {
  const operator = OPERATORS[op];
  if (!operator || inputs.some(({ dtype }) => dtype === 'float64')) return undefined;
  // It has no 8-bit type, and holds pixels as int32.
  const tensors = inputs.map(({ data, shape, dtype }) =>
    dtype === 'uint8' ? tf.tensor(new Int32Array(data), shape) : tf.tensor(data, shape, dtype),
  );
  return {
    run: () => operator(tensors, params),
    read: (result) => [result.dataSync()],
    free: (result) => result.dispose(),
    close: () => tf.dispose(tensors),
  };
}
