// Lines that vary little beside their mean, where the rounding of that mean would show.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as sw from 'stridewise';
import { model, node, tensor, value } from '../support/onnx/build.js';
import { runOnce } from '../support/onnx/run.js';

await sw.init();

const largestOf = (x) => sw.scope(() => sw.abs(x).max().item());
const rounded = (values) => values.flat(3).map((entry) => Number(entry.toFixed(3)));
const STEPS = [1e7, 1e7 + 1, 1e7 + 2, 1e7 + 3];
const STANDARD_STEPS = [-1.342, -0.447, 0.447, 1.342];

test('a constant line has no deviation, along rows or columns', () => {
  for (const dtype of ['float32', 'float64']) {
    for (const level of [7.3, -0.1, 1e7 + 1, 3.3e30]) {
      for (const length of [3, 384, 1001, 70_001]) {
        sw.scope(() => {
          const rows = sw.full([5, length], level, { dtype });
          for (const x of [rows, rows.transpose().copy().transpose()]) {
            const results = [x.layerNorm({ epsilon: 1e-12 }), x.std({ axis: 1 }), x.std()];
            assert.deepEqual(results.map(largestOf), [0, 0, 0], `${dtype} ${level} ${length}`);
          }
        });
      }
    }
  }
});

test('small steps on a large level keep their size, beside an ordinary line', () =>
  sw.scope(() => {
    const x = sw.tensor([STEPS, [-3, -1, 1, 3]]);
    assert.deepEqual(rounded(x.layerNorm().toArray()), [...STANDARD_STEPS, ...STANDARD_STEPS]);
    assert.deepEqual(rounded(x.std({ axis: 1 }).toArray()), [1.118, 2.236]);
  }));

test('instance and batch normalisation keep them too', async () => {
  const normalize = async (opType, ...weights) => {
    const names = weights.map((_, i) => `w${i}`);
    const bytes = model({
      inputs: [value('x')],
      weights: weights.map((weight, i) => tensor(names[i], 'float32', [1], [weight])),
      nodes: [node(opType, ['x', ...names], ['y'])],
    });
    return rounded((await runOnce(bytes, { x: [[STEPS]] })).y);
  };
  assert.deepEqual(await normalize('InstanceNormalization', 1, 0), STANDARD_STEPS);
  assert.deepEqual(
    await normalize('BatchNormalization', 1, 0, 1e7 + 1, 9),
    [-0.333, 0, 0.333, 0.667],
  );
});
