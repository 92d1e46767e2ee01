// Careful plain JavaScript for each operator row: typed arrays, sizes hoisted, memory read in
// order. Each function takes the row's inputs and gives the loop to time.

/** @typedef {{ data: Float32Array, shape: number[] }} Operand any typed array of numbers */
/** @typedef {(inputs: Operand[], params: any) => () => ArrayLike<number>} Loop */

/** @type {(x: Operand) => Float32ArrayConstructor} */
const arrayType = (x) => /** @type {any} */ (x.data.constructor);

/** @type {(sizes: number[]) => number} */
const product = (sizes) => sizes.reduce((a, b) => a * b, 1);

/** @type {Loop} */
export function gatherElements([x, { data: indices }], { axis }) {
  const [Out, data, [rows, columns]] = [arrayType(x), x.data, x.shape];
  return () => {
    const out = new Out(indices.length);
    for (let r = 0; r < rows; r++) {
      const base = r * columns;
      if (axis === 1) {
        for (let i = base; i < base + columns; i++) out[i] = data[base + indices[i]];
      } else {
        for (let c = 0; c < columns; c++) out[base + c] = data[indices[base + c] * columns + c];
      }
    }
    return out;
  };
}

/** @type {Loop} */
export function take([x, { data: ids }]) {
  const [Out, data, width] = [arrayType(x), x.data, x.shape[1]];
  return () => {
    const out = new Out(ids.length * width);
    for (let i = 0; i < ids.length; i++) {
      out.set(data.subarray(ids[i] * width, (ids[i] + 1) * width), i * width);
    }
    return out;
  };
}

/** @type {Loop} */
export function compress([x, { data: mask }]) {
  const [Out, data] = [arrayType(x), x.data];
  return () => {
    let count = 0;
    for (let i = 0; i < mask.length; i++) count += mask[i];
    // Writing every element and advancing by the mask needs no branch, and one spare place.
    const out = new Out(count + 1);
    for (let i = 0, n = 0; i < mask.length; i++) {
      out[n] = data[i];
      n += mask[i];
    }
    return out.subarray(0, count);
  };
}

/** @type {Loop} */
export function slice([x], { slices: [a, b, c] }) {
  const [Out, data, [, rows, columns]] = [arrayType(x), x.data, x.shape];
  const [count, step, rowCount, rowStep] = [c.count, c.step, b.count, b.step * columns];
  return () => {
    const out = new Out(a.count * rowCount * count);
    for (let i = 0, n = 0; i < a.count; i++) {
      let from = ((a.first + i * a.step) * rows + b.first) * columns + c.first;
      for (let j = 0; j < rowCount; j++, from += rowStep) {
        if (count === 3) {
          out[n++] = data[from];
          out[n++] = data[from + step];
          out[n++] = data[from + 2 * step];
        } else {
          for (let k = 0; k < count; k++) out[n++] = data[from + k * step];
        }
      }
    }
    return out;
  };
}

/** @type {(data: Float32Array, from: number, to: number) => number} */
function sumOf(data, from, to) {
  let a = 0;
  let b = 0;
  let c = 0;
  let d = 0;
  let i = from;
  for (; i + 4 <= to; i += 4) {
    a += data[i];
    b += data[i + 1];
    c += data[i + 2];
    d += data[i + 3];
  }
  for (; i < to; i++) a += data[i];
  return a + b + c + d;
}

/** @type {(data: Float32Array, from: number, to: number) => number} */
function maxOf(data, from, to) {
  let max = data[from];
  for (let i = from + 1; i < to; i++) if (data[i] > max) max = data[i];
  return max;
}

/** Sees the input as [outer, reduced, kept, inner], and reduces the second and the last. @type {Loop} */
export function reduce([x], { kind, axes = x.shape.map((_, axis) => axis) }) {
  const { data, shape } = x;
  let end = shape.length;
  while (axes.includes(end - 1)) end--;
  const middle = axes.find((/** @type {number} */ axis) => axis < end) ?? end;
  const inner = product(shape.slice(end));
  const [outer, reduced, kept] =
    middle < end
      ? [product(shape.slice(0, middle)), shape[middle], product(shape.slice(middle + 1, end))]
      : [1, 1, product(shape.slice(0, end))];
  const Out = arrayType(x);

  if (kind === 'max') {
    return () => {
      const out = new Out(outer * kept);
      for (let o = 0, i = 0; o < out.length; o += kept) {
        for (let k = o; k < o + kept; k++, i += inner) out[k] = maxOf(data, i, i + inner);
        for (let r = 1; r < reduced; r++) {
          for (let k = o; k < o + kept; k++, i += inner) {
            const value = inner === 1 ? data[i] : maxOf(data, i, i + inner);
            if (value > out[k]) out[k] = value;
          }
        }
      }
      return out;
    };
  }
  const scale = kind === 'mean' ? 1 / (reduced * inner) : 1;
  return () => {
    const out = new Out(outer * kept);
    const sums = new Float64Array(kept);
    for (let o = 0, i = 0; o < out.length; o += kept) {
      sums.fill(0);
      for (let r = 0; r < reduced; r++) {
        if (inner === 1) for (let k = 0; k < kept; k++) sums[k] += data[i++];
        else for (let k = 0; k < kept; k++, i += inner) sums[k] += sumOf(data, i, i + inner);
      }
      for (let k = 0; k < kept; k++) out[o + k] = sums[k] * scale;
    }
    return out;
  };
}

/** Along the first or the last axis. @type {Loop} */
export function argmax([{ data, shape }], { axis }) {
  const length = shape[axis];
  const count = data.length / length;
  if (axis === 0) {
    return () => {
      const out = new Int32Array(count);
      const best = data.slice(0, count);
      for (let r = 1, i = count; r < length; r++) {
        for (let k = 0; k < count; k++, i++) {
          if (data[i] > best[k]) {
            best[k] = data[i];
            out[k] = r;
          }
        }
      }
      return out;
    };
  }
  return () => {
    const out = new Int32Array(count);
    for (let r = 0; r < count; r++) {
      let at = r * length;
      let best = data[at];
      for (let i = at + 1, end = at + length; i < end; i++) {
        if (data[i] > best) {
          best = data[i];
          at = i;
        }
      }
      out[r] = at - r * length;
    }
    return out;
  };
}

/** Elements as integers, to select by masking: a branch on a random mask is mispredicted.
 * @type {(data: Float32Array) => Int32Array | Uint8Array} */
const bitsOf = (data) =>
  data.BYTES_PER_ELEMENT === 1 ? new Uint8Array(data.buffer) : new Int32Array(data.buffer);

/** @type {Loop} */
export function where([{ data: mask }, x, y]) {
  const [Out, a, b] = [arrayType(x), bitsOf(x.data), bitsOf(y.data)];
  const shift = Math.log2(a.length / mask.length) | 0;
  return () => {
    const out = new Out(mask.length);
    const bits = bitsOf(out);
    for (let i = 0; i < bits.length; i++) bits[i] = b[i] ^ ((a[i] ^ b[i]) & -mask[i >> shift]);
    return out;
  };
}

/** @type {Loop} */
export function maskedFill([{ data: mask }, x], { fill }) {
  const [a, [b]] = [bitsOf(x.data), bitsOf(Float32Array.of(fill))];
  return () => {
    const bits = new Int32Array(a.length);
    for (let i = 0; i < bits.length;) {
      for (let k = 0; k < mask.length; k++, i++) bits[i] = b ^ ((a[i] ^ b) & -mask[k]);
    }
    return new Float32Array(bits.buffer);
  };
}

/** @type {Loop} */
export function copy([{ data }]) {
  return () => data.slice();
}

/** @type {Loop} */
export function softmax([{ data, shape }]) {
  const length = shape[1];
  return () => {
    const out = new Float32Array(data.length);
    for (let from = 0; from < data.length; from += length) {
      const to = from + length;
      const max = maxOf(data, from, to);
      let sum = 0;
      for (let i = from; i < to; i++) sum += out[i] = Math.exp(data[i] - max);
      const scale = 1 / sum;
      for (let i = from; i < to; i++) out[i] *= scale;
    }
    return out;
  };
}

/**
 * The k largest of `data` in order, by insertion: after the first few, one comparison rejects
 * nearly every element.
 * @param {Float32Array} data
 * @param {number} k
 */
export function largest(data, k) {
  const values = new Float32Array(k).fill(-Infinity);
  const indices = new Int32Array(k);
  let least = -Infinity;
  for (let i = 0; i < data.length; i++) {
    const value = data[i];
    if (value <= least) continue;
    let at = k - 1;
    for (; at > 0 && values[at - 1] < value; at--) {
      values[at] = values[at - 1];
      indices[at] = indices[at - 1];
    }
    values[at] = value;
    indices[at] = i;
    least = values[k - 1];
  }
  return { values, indices };
}

/** @type {Loop} */
export function topk([{ data, shape }], { k }) {
  const [rows, length] = shape;
  return () => {
    const out = new Float32Array(rows * k);
    for (let r = 0; r < rows; r++) {
      out.set(largest(data.subarray(r * length, (r + 1) * length), k).values, r * k);
    }
    return out;
  };
}

/** Of three channels. @type {Loop} */
export function channelsFirst([x]) {
  const [Out, data, pixels] = [arrayType(x), x.data, x.shape[0] * x.shape[1]];
  return () => {
    const out = new Out(data.length);
    for (let p = 0, i = 0; p < pixels; p++, i += 3) {
      out[p] = data[i];
      out[pixels + p] = data[i + 1];
      out[2 * pixels + p] = data[i + 2];
    }
    return out;
  };
}

/** @type {Loop} */
export function add([{ data: x }, { data: y }]) {
  return () => {
    const out = new Float32Array(x.length);
    for (let i = 0; i < x.length;) for (let k = 0; k < y.length; k++, i++) out[i] = x[i] + y[k];
    return out;
  };
}

/** Adds four rows of y to a row of the result in each pass. @type {Loop} */
export function matmul([{ data: x, shape }, { data: y }]) {
  const [rows, depth] = shape;
  const n = (y.length / depth) | 0;
  return () => {
    const out = new Float32Array(rows * n);
    for (let r = 0; r < rows; r++) {
      const row = out.subarray(r * n, (r + 1) * n);
      let k = 0;
      for (; k + 4 <= depth; k += 4) {
        const [a, b, c, d] = x.subarray(r * depth + k, r * depth + k + 4);
        for (let j = 0, i = k * n; j < n; j++, i++) {
          row[j] += a * y[i] + b * y[i + n] + (c * y[i + 2 * n] + d * y[i + 3 * n]);
        }
      }
      for (; k < depth; k++) for (let j = 0; j < n; j++) row[j] += x[r * depth + k] * y[k * n + j];
    }
    return out;
  };
}

/** @type {Loop} */
export function searchsorted([{ data: sorted }, { data: values }]) {
  return () => {
    const out = new Int32Array(values.length);
    for (let i = 0; i < values.length; i++) {
      let low = 0;
      for (let high = sorted.length; low < high;) {
        const middle = (low + high) >>> 1;
        if (sorted[middle] < values[i]) low = middle + 1;
        else high = middle;
      }
      out[i] = low;
    }
    return out;
  };
}

/** @type {Loop} */
export function log10([{ data }]) {
  return () => {
    const out = new Float32Array(data.length);
    for (let i = 0; i < data.length; i++) out[i] = Math.log10(data[i]);
    return out;
  };
}
