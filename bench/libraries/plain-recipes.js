// Careful plain JavaScript for each recipe: memory is read in order, and nothing is sorted whole.
/** @import { Recipe } from '../types.js' */

/**
 * The `k` largest, in order. Nearly every element fails the one comparison with the least of them.
 * @param {Float32Array} data
 * @param {number} k
 */
function largest(data, k) {
  const [values, indices] = [new Float32Array(k).fill(-Infinity), new Int32Array(k)];
  let least = -Infinity;
  for (let i = 0; i < data.length; i++) {
    const value = data[i];
    if (value <= least) continue;
    let place = k - 1;
    for (; place > 0 && values[place - 1] < value; place--) {
      values[place] = values[place - 1];
      indices[place] = indices[place - 1];
    }
    values[place] = value;
    indices[place] = i;
    least = values[k - 1];
  }
  return { values, indices };
}

/**
 * The largest value of each column, and its row.
 * @param {Float32Array} data
 * @param {number} columns
 */
function bestRows(data, columns) {
  const [values, rows] = [data.slice(0, columns), new Uint8Array(columns)];
  for (let row = 1, start = columns; start < data.length; row++, start += columns) {
    for (let i = 0; i < columns; i++) {
      const value = data[start + i];
      if (value > values[i]) {
        values[i] = value;
        rows[i] = row;
      }
    }
  }
  return { values, rows };
}

/** @type {(a: number[], b: number[]) => number} */
function intersectionOverUnion(a, b) {
  const width = Math.min(a[2], b[2]) - Math.max(a[0], b[0]);
  const height = Math.min(a[3], b[3]) - Math.max(a[1], b[1]);
  if (width <= 0 || height <= 0) return 0;
  const areas = (a[2] - a[0]) * (a[3] - a[1]) + (b[2] - b[0]) * (b[3] - b[1]);
  return (width * height) / (areas - width * height);
}

/** @type {Recipe} */
export const detection = ([{ data, shape }], { minScore, iouThreshold }) => ({
  run() {
    const anchors = shape[2];
    const { values, rows } = bestRows(data.subarray(4 * anchors), anchors);
    const threshold = Math.fround(minScore);
    const candidates = [];
    for (let i = 0; i < anchors; i++) {
      if (values[i] <= threshold) continue;
      const [x, y] = [data[i], data[anchors + i]];
      const [dx, dy] = [data[2 * anchors + i] / 2, data[3 * anchors + i] / 2];
      candidates.push([x - dx, y - dy, x + dx, y + dy, values[i], rows[i]]);
    }
    /** @type {number[][]} */
    const kept = [];
    for (const box of candidates.sort((a, b) => b[4] - a[4])) {
      const isCovered = kept.some(
        (better) => better[5] === box[5] && intersectionOverUnion(better, box) > iouThreshold,
      );
      if (!isCovered) kept.push(box);
    }
    const out = new Float32Array(6 * kept.length);
    kept.forEach((box, i) => out.set(box, 6 * i));
    return [out];
  },
});

/** @type {Recipe} */
export const sampling = ([{ data, shape }], { temperature, topK, topP, random }) => ({
  run() {
    const { values, indices } = largest(data.subarray(-shape[2]), topK);
    const weights = values.map((value) => Math.exp((value - values[0]) / temperature));
    const total = weights.reduce((a, b) => a + b);
    let nucleus = 0;
    for (let i = 0; i < topK && nucleus < topP * total; i++) nucleus += weights[i];
    let drawn = 0;
    for (let sum = weights[0]; sum < random * nucleus; sum += weights[drawn]) drawn++;
    return [Int32Array.of(indices[drawn])];
  },
});

/** @param {Float32Array} vector */
function normalize(vector) {
  let squares = 0;
  for (let i = 0; i < vector.length; i++) squares += vector[i] * vector[i];
  const scale = 1 / Math.sqrt(squares);
  for (let i = 0; i < vector.length; i++) vector[i] *= scale;
}

/** Four sums at a time, so that no addition waits for the last. The width is a multiple of four.
 * @type {(matrix: Float32Array, vector: Float32Array) => Float32Array} */
function matrixTimesVector(matrix, vector) {
  const width = vector.length;
  const out = new Float32Array(matrix.length / width);
  for (let row = 0, at = 0; row < out.length; row++) {
    let [a, b, c, d] = [0, 0, 0, 0];
    for (let i = 0; i < width; i += 4, at += 4) {
      a += matrix[at] * vector[i];
      b += matrix[at + 1] * vector[i + 1];
      c += matrix[at + 2] * vector[i + 2];
      d += matrix[at + 3] * vector[i + 3];
    }
    out[row] = a + b + c + d;
  }
  return out;
}

/** @type {Recipe} */
export function embedding([{ data: states }, { data: mask }, { data, shape }], { k }) {
  const [corpus, width] = [data.slice(), shape[1]];
  for (let at = 0; at < corpus.length; at += width) normalize(corpus.subarray(at, at + width));
  return {
    run() {
      const query = new Float32Array(width);
      for (let token = 0; token < mask.length; token++) {
        if (mask[token]) for (let i = 0; i < width; i++) query[i] += states[token * width + i];
      }
      normalize(query);
      const { values, indices } = largest(matrixTimesVector(corpus, query), k);
      return [indices, values];
    },
  };
}

const [MEAN, STD] = [
  [0.485, 0.456, 0.406],
  [0.229, 0.224, 0.225],
];

/** For each new position, the two old ones around it and the second's share.
 * @type {(from: number, to: number) => [Int32Array, Int32Array, Float64Array]} */
function neighbours(from, to) {
  const places = new Float64Array(to).map((_, i) => Math.max(((i + 0.5) * from) / to - 0.5, 0));
  const before = new Int32Array(places);
  const after = before.map((i) => Math.min(i + 1, from - 1));
  return [before, after, places.map((place, i) => place - before[i])];
}

/** Resizes, normalises and moves the channels first, in one pass.
 * @type {(pixels: Uint8Array, shape: number[], size: number) => Float32Array} */
function toInput(pixels, [height, width], size) {
  const [[tops, bottoms, downs], [lefts, rights, acrosses]] = [height, width].map((length) =>
    neighbours(length, size),
  );
  const out = new Float32Array(3 * size * size);
  for (let y = 0; y < size; y++) {
    for (let channel = 0; channel < 3; channel++) {
      const top = 4 * width * tops[y] + channel;
      const bottom = 4 * width * bottoms[y] + channel;
      const [down, start] = [downs[y], (channel * size + y) * size];
      const [factor, offset] = [1 / 255 / STD[channel], -MEAN[channel] / STD[channel]];
      for (let x = 0; x < size; x++) {
        const left = 4 * lefts[x];
        const right = 4 * rights[x];
        const a = pixels[top + left];
        const b = pixels[bottom + left];
        const above = a + (pixels[top + right] - a) * acrosses[x];
        const below = b + (pixels[bottom + right] - b) * acrosses[x];
        out[start + x] = ((above + (below - above) * down + 0.5) | 0) * factor + offset;
      }
    }
  }
  return out;
}

/** @type {(from: number, to: number) => Int32Array} */
const nearestPlaces = (from, to) =>
  new Int32Array(to).map((_, i) => Math.ceil(((i + 0.5) * from) / to) - 1);

/** @type {Recipe} */
export const segmentation = ([{ data, shape }, scores], { size, label }) => ({
  run() {
    const [height, width] = shape;
    const { rows: labels } = bestRows(scores.data, size * size);
    const [ys, xs] = [nearestPlaces(size, height), nearestPlaces(size, width)];
    const out = data.slice();
    for (let y = 0, at = 3; y < height; y++) {
      const start = ys[y] * size;
      for (let x = 0; x < width; x++, at += 4) out[at] = labels[start + xs[x]] === label ? 255 : 0;
    }
    return [toInput(data, shape, size), out];
  },
});
