import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import * as sw from 'stridewise';
import { recipes } from '../../bench/cases/recipes.js';
import { makeInput } from '../../bench/harness/inputs.js';
import * as plain from '../../bench/libraries/plain-recipes.js';
import * as ours from '../../bench/libraries/stridewise-recipes.js';
import { detect } from '../../examples/recipes/detection.js';
import { liveMemory } from '../support/tensors.js';

await sw.init();

/** For each output. Segmentation's input may be one level of 255 off, before it is normalised. */
const ALLOWED = { detection: [0], sampling: [0], embedding: [0, 1e-6], segmentation: [0.018, 0] };

const VARIANTS = {
  detection: [{}, { minScore: 0.999, iouThreshold: 0.1 }],
  sampling: [0, 0.2, 0.5, 0.8, 0.999].map((random) => ({ random, temperature: 0.002 })),
};

for (const { op, inputs: specs, params } of recipes) {
  test(`${op} agrees with plain loops, and leaves nothing behind`, () => {
    const inputs = specs.map(makeInput);
    const before = liveMemory();
    for (const variant of VARIANTS[op] ?? [{}]) {
      const tasks = [ours, plain].map((side) => side[op](inputs, { ...params, ...variant }));
      const [actual, expected] = tasks.map((task) => task.run());
      tasks[0].close?.();
      ALLOWED[op].forEach((allowed, i) => {
        assert.ok(expected[i].length > 0);
        assert.equal(actual[i].length, expected[i].length);
        const wrong = expected[i].findIndex((x, j) => !(Math.abs(x - actual[i][j]) <= allowed));
        assert.equal(wrong, -1, `output ${i}: ${actual[i][wrong]}, not ${expected[i][wrong]}`);
      });
    }
    assert.deepEqual(liveMemory(), before);
  });
}

test('a picture with nothing in it has no boxes', () => {
  assert.deepEqual(detect(new Float32Array(84 * 100)), new Float32Array(0));
});

test('the example runs all four', () => {
  const example = fileURLToPath(new URL('../../examples/recipes.js', import.meta.url));
  const printed = execFileSync(process.execPath, [example], { encoding: 'utf8' });
  assert.match(printed, /boxes: \d+\nnext token: \d+\nnearest rows: \d+[^]*cut-out: 640 by 480/);
});
