import assert from 'node:assert/strict';
import { afterEach, test } from 'node:test';
import * as sw from 'stridewise';
import { model, node, tensor } from '../support/onnx/build.js';
import { runOnce } from '../support/onnx/run.js';

await sw.init();
afterEach(() => assert.equal(sw.memory().bytes, 0));

const COUNT = 20_001;
const float = (number) => ({ float: number });
const seed = float(5);
const level = (chance) => tensor('x', 'float32', [1, COUNT], Array(COUNT).fill(chance));
const meanOf = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const assertNear = (actual, expected, margin) =>
  assert.ok(Math.abs(actual - expected) < margin, `${actual} is not near ${expected}`);

/** The results of two runs of a model, flat. Its input is a constant, which invites folding. */
async function drawTwice(opType, x, attributes) {
  const nodes = ['y', 'z'].map((output) => node(opType, x ? ['x'] : [], [output], attributes));
  const graph = await sw.loadOnnx(model({ weights: x ? [x] : [], nodes, outputs: ['y', 'z'] }));
  const read = (result) => [...result.astype('float64').toTypedArray()];
  const runs = [0, 1].map(() => sw.scope(() => Object.values(graph.run({})).map(read)));
  graph.dispose();
  return { first: runs[0][0], twin: runs[0][1], second: runs[1][0] };
}

for (const [opType, x, attributes] of [
  ['RandomUniform', null, { shape: [99] }],
  ['RandomNormal', null, { shape: [99] }],
  ['RandomUniformLike', level(0)],
  ['RandomNormalLike', level(0)],
  ['Bernoulli', level(0.5)],
  ['Multinomial', level(0), { sample_size: 99 }],
]) {
  test(`${opType} is fresh in each run, node and load, but repeats from a seed`, async () => {
    const draw = (given) => drawTwice(opType, x, { ...attributes, ...given });
    const { first, twin, second } = await draw();
    for (const other of [twin, second, (await draw()).first]) assert.notDeepEqual(other, first);
    const seeded = await draw({ seed });
    assert.notDeepEqual(seeded.second, seeded.first);
    assert.deepEqual(await draw({ seed }), seeded);
    assert.notDeepEqual((await draw({ seed: float(6) })).first, seeded.first);
  });
}

test('uniform numbers fill their range evenly, and stay below 1 in float16', async () => {
  const { first } = await drawTwice('RandomUniform', null, {
    shape: [COUNT],
    low: float(-1),
    high: float(3),
    seed,
  });
  for (const low of [-1, 0, 1, 2])
    assertNear(meanOf(first.map((x) => x >= low && x < low + 1)), 0.25, 0.01);
  const halves = await drawTwice('RandomUniform', null, { shape: [COUNT], dtype: 10, seed });
  assert.equal(Math.max(...halves.first), 1 - 2 ** -11);
});

test('normal numbers have their mean, deviation and tails', async () => {
  const { first } = await drawTwice('RandomNormalLike', level(0), {
    mean: float(3),
    scale: float(2),
    seed,
  });
  assertNear(meanOf(first), 3, 0.05);
  assertNear(meanOf(first.map((x) => (x - 3) ** 2)), 4, 0.15);
  assertNear(meanOf(first.map((x) => Math.abs(x - 3) > 4)), 0.0455, 0.005);
});

test('Bernoulli and Multinomial follow their chances', async () => {
  for (const chance of [0, 0.2, 1]) {
    assertNear(meanOf((await drawTwice('Bernoulli', level(chance), { seed })).first), chance, 0.01);
  }
  const chances = [0, 0.1, 0, 0.9, 0];
  const logits = tensor(
    'x',
    'float32',
    [1, 5],
    chances.map((chance) => Math.log(chance) + 500),
  );
  const { first } = await drawTwice('Multinomial', logits, { sample_size: COUNT, seed });
  assert.deepEqual([...new Set(first)].sort(), [1, 3]);
  assertNear(meanOf(first.map((drawn) => drawn === 1)), 0.1, 0.01);
});

test('Multinomial refuses a row in which nothing can be drawn', () => {
  const bytes = model({ weights: [level(-Infinity)], nodes: [node('Multinomial', ['x'], ['y'])] });
  return assert.rejects(runOnce(bytes), /row 0 of the logits has no finite largest value/);
});
