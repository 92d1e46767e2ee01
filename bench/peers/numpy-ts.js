/** @import { Library } from '../types.js' */
import * as np from 'numpy-ts';

// An array that does not fit its fixed heap falls back to slower JavaScript.
np.configureWasm({ maxMemory: 2 ** 30 });

/** Applies `step` to an intermediate result, which it then frees. */
function consume(array, step) {
  const result = step(array);
  array.dispose();
  return result;
}

/** @type {Record<string, (inputs: np.NDArray[], params: any) => np.NDArray | number>} */
const OPERATORS = {
  gatherElements: ([x, indices], { axis }) => np.take_along_axis(x, indices, axis),
  take: ([x, ids]) => np.take(x, ids, 0),
  compress: ([x, mask]) => np.compress(mask, x),
  slice: ([x], { index }) => consume(x.slice(...index.split(', ')), np.copy),
  reduce: ([x], { kind, axes }) => np[kind](x, axes?.length === 1 ? axes[0] : axes),
  argmax: ([x], { axis }) => np.argmax(x, axis),
  where: ([mask, x, y]) => np.where(mask, x, y),
  maskedFill: ([mask, x], { fill }) =>
    consume(np.full([1], fill, 'float32'), (y) => np.where(mask, x, y)),
  copy: ([x]) => x.copy(),
  softmax([x]) {
    const shifted = consume(np.max(x, 1, true), (max) => np.subtract(x, max));
    return consume(consume(shifted, np.exp), (e) =>
      consume(np.sum(e, 1, true), (sum) => np.divide(e, sum)),
    );
  },
  channelsFirst: ([x]) => consume(np.transpose(x, [2, 0, 1]), np.copy),
  add: ([x, y]) => np.add(x, y),
  matmul: ([x, y]) => np.matmul(x, y),
};

/** @type {Library['prepare']} */
export function prepare({ op, params }, inputs) {
  const operator = OPERATORS[op];
  if (!operator) return undefined;
  const arrays = inputs.map(({ data, shape, dtype }) => {
    const array = np.zeros(shape, dtype);
    array.data.set(data);
    return array;
  });
  return {
    run: () => operator(arrays, params),
    read: (result) => [typeof result === 'object' ? result.data.slice() : [result]],
    free: (result) => result.dispose?.(),
    close: () => arrays.forEach((array) => array.dispose()),
  };
}
