// Random graphs: every inferred fact holds of the run, and eager, plain and optimised runs agree.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import * as sw from 'stridewise';
import { DTYPES } from '../support/tensors.js';

await sw.init();

const axisOf = (k) => (k % 5) - 2;
const SLICES = [
  '1:',
  '::-1',
  '..., :2',
  'None',
  '-1',
  ':, 1::2',
  '..., None, -3:-1',
  '[0, -1]',
  'True',
];

/** Each takes two earlier values and a small number. None reads a shape, so all can be traced. */
const STEPS = [
  (a, b) => a.add(b),
  (a, b) => a.multiply(b),
  (a, b) => a.maximum(b),
  (a, b) => a.less(b),
  (a, b) => a.equal(b),
  (a, b) => a.matmul(b),
  (a, _, k) => a.subtract(k % 3),
  (a, _, k) => a.multiply((k % 3) - 1),
  (a, _, k) => a.remainder(1 + (k % 3)),
  (a) => a.abs(),
  (a) => a.relu(),
  (a) => a.copy(),
  (a, _, k) => a.astype(DTYPES[k % DTYPES.length]),
  (a, b) => sw.where(a.greater(0), a, b),
  (a, b) => sw.select(a.greater(0), a, b),
  (a, _, k) => a.sum({ axis: axisOf(k), keepdims: k % 2 === 0 }),
  (a, _, k) => a.reduce('max', { axes: [axisOf(k)] }),
  (a, b, k) => a.reduce('sum', { axes: b.shapeOf().remainder(2), keepdims: k % 2 === 0 }),
  (a, _, k) => a.argmax({ axis: axisOf(k) }),
  (a, _, k) => a.cumsum({ axis: axisOf(k) }),
  (a, _, k) => a.topk(1 + (k % 2)).indices,
  (a, _, k) => a.gatherElements(a.argsort({ axis: axisOf(k) }), { axis: axisOf(k) }),
  (a, _, k) => a.take([0, -1], { axis: axisOf(k) }),
  (a, _, k) => a.at(SLICES[k % SLICES.length]),
  (a) => a.at(a.greater(0)),
  (a) => a.nonzero()[0],
  (a, _, k) => a.slice({ lower: [0, k % 2], upper: [1, 2] }),
  (a) => a.transpose(),
  (a, _, k) => a.reshape([[-1], [2, -1], [-1, 1, 3]][k % 3]),
  (a, b) => a.reshape(b.shapeOf()),
  (a, b) => a.broadcastTo(b.shapeOf()),
  (a, _, k) => a.expandDims(axisOf(k)),
  (a) => a.squeeze(),
  (a, b, k) => sw.concat([a, b], { axis: axisOf(k) }),
  (a, b) => sw.stack([a, b]),
  (a, _, k) => a.split(2, { axis: axisOf(k) })[1],
  (a, _, k) => a.tile([1 + (k % 2), 2]),
  (a, _, k) => a.pad(k % 3),
  (a) => a.flip(),
  (a) => a.shapeOf(),
  (a, _, k) =>
    sw.ones(
      a
        .shapeOf()
        .multiply(2)
        .subtract(k % 2),
    ),
  (a) => sw.arange(a.shapeOf().at(-1)),
];

const small = fc.nat(59);
const input = fc.record({
  dtype: fc.constantFrom('float32', 'float32', 'int32', 'int64', 'uint8', 'bool'),
  axes: fc.array(fc.tuple(fc.constantFrom('m', 'n', 'n', 1, 2), small), { maxLength: 3 }),
  seed: small,
});
const problem = fc.record({
  sizes: fc.record({ m: fc.nat(4), n: fc.integer({ min: 1, max: 3 }) }),
  inputs: fc.array(input, { minLength: 1, maxLength: 3 }),
  steps: fc.array(fc.tuple(fc.nat(STEPS.length - 1), small, small, small), {
    minLength: 4,
    maxLength: 24,
    size: 'max',
  }),
});

/** A feed, and a declaration that hides some of what is true of it. */
function declare({ dtype, axes, seed }, sizes) {
  const shape = axes.map(([size]) => sizes[size] ?? size);
  const count = shape.reduce((a, b) => a * b, 1);
  const data = Array.from({ length: count }, (_, i) => (seed + i * i) % 4);
  const declared = axes.map(([size, k], i) => {
    const bounds = { min: Math.max(shape[i] - (k % 3), 0), max: shape[i] + 2 };
    return [size, size, size, shape[i], bounds, null][k % 6];
  });
  return {
    feed: sw.tensor(data, { dtype, shape }),
    spec: { dtype, shape: seed % 10 ? declared : null },
  };
}

function holds(dimension, size, sizes) {
  if (dimension === null) return true;
  if (typeof dimension === 'object') return dimension.min <= size && size <= dimension.max;
  const evaluate = new Function('m', 'n', 'floor', 'min', 'max', `return ${dimension}`);
  return evaluate(sizes.m, sizes.n, Math.floor, Math.min, Math.max) === size;
}

/** Runs the steps at once, and keeps those that are valid and stay small. */
function runEagerly(feeds, steps) {
  const values = [...feeds];
  const kept = [];
  for (const [step, a, b, k] of steps) {
    const operands = [a, b].map((i) => values.length - 1 - (i % values.length));
    const apply = (all) => STEPS[step](all[operands[0]], all[operands[1]], k);
    try {
      const value = apply(values);
      if (!value || value.size > 500 || value.ndim > 5) continue;
      values.push(value);
      // nonzero gives one result for each axis, so it cannot be traced at an unknown rank.
      kept.push(
        STEPS[step].toString().includes('nonzero') ? (all) => apply(all.map(ranked)) : apply,
      );
    } catch (error) {
      if (!(error instanceof sw.TensorError)) throw error;
    }
  }
  function ranked(value, i) {
    return value.shape ? value : value.reshape(values[i].shape);
  }
  return { values, kept };
}

test('random graphs infer only what is true, and agree with eager calls', () => {
  let checked = 0;
  const check = ({ sizes, inputs, steps }) => {
    const declared = inputs.map((each) => declare(each, sizes));
    const feeds = declared.map(({ feed }) => feed);
    const { values, kept } = runEagerly(feeds, steps);
    for (const [optimize, every] of [
      [false, 1],
      [true, 1],
      [true, 4],
    ]) {
      const trace = (symbols) => {
        const all = Object.values(symbols);
        for (const apply of kept) all.push(apply(all));
        return Object.fromEntries(
          [...all.entries()].filter(([i]) => (all.length - 1 - i) % every === 0),
        );
      };
      const graph = sw.graph({ ...declared.map(({ spec }) => spec) }, trace, { optimize });
      const results = graph.run({ ...feeds });
      for (const [i, { dtype, shape }] of Object.entries(graph.outputs)) {
        const about = `value ${i}, inferred as ${JSON.stringify(shape)}, is ${values[i]}`;
        assert.equal(dtype, values[i].dtype, about);
        assert.equal(shape?.length ?? values[i].ndim, values[i].ndim, about);
        assert.ok(
          values[i].shape.every((size, axis) => !shape || holds(shape[axis], size, sizes)),
          about,
        );
        assert.deepEqual(results[i].toObject(), values[i].toObject(), about);
        checked++;
      }
    }
  };
  const numRuns = Number(process.env.STRIDEWISE_RUNS ?? 600);
  fc.assert(
    fc.property(problem, (each) => sw.scope(() => check(each))),
    { seed: 4, numRuns, includeErrorInReport: true },
  );
  assert.ok(checked > 10 * numRuns);
});
