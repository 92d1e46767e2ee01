// What the answers in tests/numpy cannot show: views, graphs with open sizes, and random numbers.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as sw from 'stridewise';
import { assertFails } from '../support/tensors.js';

await sw.init();

test('T and slidingWindow are views, and flatten and repeat are copies', () => {
  const x = sw.arange(4);
  const [windows, apart, turned] = [
    x.slidingWindow(2),
    x.slidingWindow(2, { step: 2 }),
    x.reshape([2, 2]).T,
  ];
  const copies = [x.flatten(), x.repeat(1), x.roll(0), x.diff(0)];
  apart.set([1, 0], 9);
  assert.deepEqual(
    [windows.toArray().flat(), turned.toArray().flat()],
    [
      [0, 1, 1, 9, 9, 3],
      [0, 9, 1, 3],
    ],
  );
  for (const copy of copies) assert.deepEqual(copy.toArray(), [0, 1, 2, 3]);
  assertFails(() => windows.set(0, 1), 'value', 'read-only');
});

const frames = { nFft: 8, hop: 2 };
const turn = [
  [0.8, 0.6, 0],
  [-0.6, 0.8, 1],
];

/** Each takes a float32 matrix; with the shape that inference must find, where names can say it. */
const TRACED = {
  zerosLike: [(x) => x.zerosLike(), ['b', 'n']],
  flatten: [(x) => x.flatten(), ['b*n']],
  roll: [(x) => x.roll(3, 1), ['b', 'n']],
  repeat: [(x) => x.repeat(2, 0), ['2*b', 'n']],
  repeatEach: [(x) => x.repeat(x.at(0).greater(0), 1)],
  diff: [(x) => x.diff(2)],
  slidingWindow: [(x) => x.slidingWindow(4), ['b', 'n-3', 4]],
  meshgrid: [(x) => sw.meshgrid(x.at(0), x.at(':, 0'))[1], ['b', 'n']],
  median: [(x) => x.median(1), ['b']],
  unique: [(x) => x.round().unique({ returnInverse: true }).inverse, ['b', 'n']],
  bincount: [(x) => x.at(0).abs().astype('int32').bincount()],
  searchsorted: [(x) => x.at(0).sort().searchsorted(x), ['b', 'n']],
  oneHot: [(x) => x.argmax(0).oneHot(3), ['n', 3]],
  floorDivide: [(x) => x.floorDivide(0.3), ['b', 'n']],
  isclose: [(x) => x.isclose(0, { atol: 1 }), ['b', 'n']],
  dot: [(x) => x.dot(x.T), ['b', 'b']],
  outer: [(x) => x.at(0).outer([1, 2]), ['n', 2]],
  conv: [
    (x) =>
      x
        .expandDims(1)
        .conv([[[1, 2, 3]]], { padding: 1 })
        .maxPool(1),
    ['b', 1, 'n'],
  ],
  rfft: [(x) => x.rfft(16).irfft(), ['b', 16]],
  stft: [(x) => x.stft(frames).istft(frames)],
  resample: [(x) => x.resample(3, 2)],
  warpAffine: [(x) => x.warpAffine(turn, [3, 4]), [3, 4]],
};

for (const [name, [compute, shape]] of Object.entries(TRACED)) {
  test(`${name} works in a graph with open sizes`, () => {
    sw.scope(() => {
      const graph = sw.graph({ x: { shape: ['b', 'n'] } }, ({ x }) => ({ y: compute(x) }));
      if (shape) assert.deepEqual(graph.outputs.y.shape, shape);
      for (const [seed, sizes] of [
        [2, 9],
        [3, 14],
        [1, 9],
      ].entries()) {
        const x = sw.randomNormal(sizes, { seed, std: 2 });
        const [actual, expected] = [graph.run({ x }).y, compute(x)];
        assert.deepEqual([actual.dtype, actual.shape], [expected.dtype, expected.shape]);
        assert.ok(sw.allclose(actual, expected, { atol: 1e-5 }));
      }
    });
  });
}

test('in a graph, a negative count fails the run', () => {
  const graph = sw.graph({ x: { dtype: 'int32', shape: ['n'] } }, ({ x }) => ({ y: x.bincount() }));
  assertFails(() => graph.run({ x: [3, -1] }), 'index');
});

test('istft undoes stft, and resampling keeps a tone and removes one that would alias', () => {
  const tone = (hertz, rate) =>
    sw
      .arange(rate, { dtype: 'float64' })
      .multiply((2 * Math.PI * hertz) / rate)
      .sin();
  const x = tone(440, 16000);
  assert.ok(sw.allclose(x.stft({ nFft: 400, hop: 160 }).istft({ hop: 160, length: 16000 }), x));
  const inner = (signal) => signal.at('100:-100');
  assert.ok(sw.allclose(inner(tone(440, 44100).resample(44100, 16000)), inner(x), { atol: 3e-3 }));
  assert.ok(inner(tone(12000, 44100).resample(44100, 16000)).abs().max() < 3e-3);
  assertFails(() => x.resample(1000003, 16000), 'memory', 'limit');
});

test('random numbers have their distributions, and a seed decides them', () => {
  const n = 20000;
  const near = (actual, expected, atol) =>
    assert.ok(sw.allclose(actual, expected, { atol }), `${actual}`);
  const uniform = sw.randomUniform([n], { low: -1, high: 3, seed: 1 });
  assert.ok(uniform.min() >= -1 && uniform.max() < 3);
  near(sw.stack([uniform.mean(), uniform.variance()]), [1, 4 / 3], 0.04);
  const normal = sw.randomNormal([n], { mean: 5, std: 2, seed: 1 });
  near(sw.stack([normal.median(), normal.std(), normal.less(7).mean()]), [5, 2, 0.8413], 0.05);
  near(
    sw.randomInt([n], { low: -1, high: 3, seed: 1 }).add(1).bincount().divide(n),
    [0.25, 0.25, 0.25, 0.25],
    0.015,
  );
  near(
    sw.log([0.1, 0, 0.9]).multinomial({ samples: n, seed: 1 }).bincount().divide(n),
    [0.1, 0, 0.9],
    0.01,
  );
  assert.deepEqual(
    sw
      .multinomial([
        [0, 99],
        [99, 0],
      ])
      .toArray(),
    [1, 0],
  );
  assertFails(() => sw.randomInt([1], { high: 257, dtype: 'uint8' }), 'value', 'cannot hold 256');

  const draw = (seed) => sw.randomUniform(4, { seed }).toArray();
  assert.deepEqual(draw(7), draw(7));
  assert.notDeepEqual(draw(7), draw(8));
  assert.notDeepEqual(draw(), draw());
});

test('rounding never takes a uniform number up to high', () => {
  for (const [dtype, low, high, largest] of [
    ['float16', 1, 2, 2 - 2 ** -10],
    ['float16', -2, -1, -1 - 2 ** -10],
    ['float32', 1e7, 1e7 + 4, 1e7 + 3],
    ['float64', 2 ** 52, 2 ** 52 + 4, 2 ** 52 + 3],
  ]) {
    const drawn = sw.randomUniform([20000], { low, high, dtype, seed: 1 });
    assert.deepEqual([drawn.min().item(), drawn.max().item()], [low, largest]);
  }
});

test('a graph draws new numbers in each run, in a sequence that the seed decides', () => {
  const twoRuns = () => {
    const graph = sw.graph({}, () => ({ y: sw.randomNormal([3], { seed: 7 }) }));
    return [graph.run({}).y.toArray(), graph.run({}).y.toArray()];
  };
  const [first, second] = twoRuns();
  assert.notDeepEqual(first, second);
  assert.deepEqual(twoRuns(), [first, second]);
});
