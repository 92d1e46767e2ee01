// ONNX's own node tests. ONNX_CASES is a pattern that picks cases by name, and ONNX_NODE_TESTS
// another folder or .tar.gz to take them from.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import * as sw from 'stridewise';
import { sharedFolder, skipWithoutShared } from '../support/needs.js';
import { assertClose } from '../support/onnx/compare.js';
import { feedsOf, readCases, readTensor } from '../support/onnx/test-data.js';

await sw.init();

const { ONNX_CASES = '', ONNX_NODE_TESTS } = process.env;
const ONNX_TOLERANCE = { relative: 1e-3, absolute: 1e-7 };

async function check({ model, dataSets }, optimize) {
  const graph = await sw.loadOnnx(model, { optimize });
  try {
    for (const dataSet of dataSets) {
      sw.scope(() => {
        const results = graph.run(feedsOf(graph, dataSet));
        assert.equal(Object.keys(results).length, dataSet.outputs.length);
        Object.keys(graph.outputs).forEach((name, i) => {
          assertClose(results[name], readTensor(dataSet.outputs[i]), ONNX_TOLERANCE, name);
        });
      });
    }
  } finally {
    graph.dispose();
  }
}

const skip = !ONNX_NODE_TESTS && skipWithoutShared();

test("ONNX's node tests pass, optimised or not", { skip }, async (t) => {
  const cases = readCases(ONNX_NODE_TESTS ?? join(sharedFolder, 'onnx-node-tests.tar.gz'));
  if (!ONNX_NODE_TESTS) assert.equal(cases.size, 859);
  const chosen = [...cases].filter(([name]) => new RegExp(ONNX_CASES).test(name));
  assert.ok(chosen.length > 0, `no case matches ${ONNX_CASES}`);
  const failures = [];
  for (const [name, testCase] of chosen) {
    try {
      await check(testCase, false);
      await check(testCase, true);
    } catch (error) {
      failures.push(`${name}: ${error.message.replace(/\s+/g, ' ').slice(0, 300)}`);
    }
  }
  t.diagnostic(`${chosen.length - failures.length} of ${chosen.length} cases pass`);
  if (failures.length > 0) assert.fail(failures.join('\n'));
  assert.equal(sw.memory().bytes, 0);
});
