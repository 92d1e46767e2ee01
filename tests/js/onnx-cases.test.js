// Small graphs as exporters write them, and models from apps, against the outputs that ONNX Runtime
// recorded. ONNX_CASES is a pattern that picks cases by name.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import * as sw from 'stridewise';
import { sharedFolder, skipWithoutShared } from '../support/needs.js';
import { checkCase, isChosen } from '../support/onnx/check-case.js';
import { readCases } from '../support/onnx/test-data.js';

await sw.init();

const skip = skipWithoutShared();

for (const folder of ['cases', 'operator-cases', 'field-models', 'models']) {
  test(`the ${folder} give the recorded outputs, optimised or not`, { skip }, async (t) => {
    const cases = readCases(join(sharedFolder, folder));
    assert.ok(cases.size > 0);
    for (const [name, testCase] of cases) {
      if (!isChosen(`${folder}/${name}`)) continue;
      const tolerance = { ofLargest: /fp16|quant/.test(name) ? 2e-2 : 1e-3 };
      await t.test(name, async () => {
        for (const optimize of [false, true]) await checkCase(testCase, tolerance, { optimize });
        assert.equal(sw.memory().bytes, 0);
      });
    }
  });
}
