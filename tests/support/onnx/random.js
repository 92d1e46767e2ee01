import * as sw from 'stridewise';
import { ONNX_DTYPES } from './dtypes.js';

/** A `{ type, data, dims }` with these values. */
export function tensorOf(type, dims, values) {
  if (type === 'float16') {
    return sw.scope(() => sw.astype(Float32Array.from(values), type).reshape(dims).toObject());
  }
  const convert = type.endsWith('int64') ? BigInt : Number;
  return { type, dims, data: ONNX_DTYPES[type].Array.from(values, (value) => convert(value)) };
}

/** Seeded choices and tensors. */
export function randomSource(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  const unit = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  /** Both ends are included. */
  const int = (low, high) => low + Math.floor(unit() * (high - low + 1));
  const real = (low, high) => low + unit() * (high - low);
  return {
    int,
    real,
    ints: (length, low, high) => Array.from({ length }, () => int(low, high)),
    chance: (likelihood = 0.5) => unit() < likelihood,
    pick: (...choices) => choices[int(0, choices.length - 1)],
    tensor(type, dims, low = -2, high = 2) {
      const length = dims.reduce((count, size) => count * size, 1);
      const draw = type.startsWith('float') ? real : int;
      return tensorOf(
        type,
        dims,
        Array.from({ length }, () => draw(low, high)),
      );
    },
  };
}
