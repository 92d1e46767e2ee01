import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as sw from 'stridewise';
import { assertClose } from '../support/onnx/compare.js';
import { samples } from '../support/onnx/samples.js';
import { importPeer, skipWithoutPeers } from '../support/peers.js';

await sw.init();

const TOLERANCE = { absolute: 1e-5, relative: 1e-5 };

async function check({ name, model, feeds }, expected, options) {
  const graph = await sw.loadOnnx(model, options);
  sw.scope(() => {
    const results = graph.run(feeds);
    for (const output in results) {
      expected[output] ??= results[output].toObject();
      assertClose(results[output], expected[output], TOLERANCE, `${name} ${output}`);
    }
  });
  graph.dispose();
}

test('every operator has a sample', () => {
  const sampled = new Set(samples('static').map(({ opType }) => opType));
  assert.deepEqual([...sampled].sort(), Object.keys(sw.onnxOperators()).sort());
});

test('each operator gives the same result whether its operands are fed, packed or folded', async () => {
  const forms = ['symbolic', 'static', 'constant'].map((form) => samples(form));
  for (const row of forms[0].keys()) {
    const first = {};
    for (const form of forms) {
      for (const optimize of [false, true]) await check(form[row], first, { optimize });
    }
  }
  assert.equal(sw.memory().bytes, 0);
});

test('each operator agrees with onnxruntime-web', { skip: skipWithoutPeers() }, async () => {
  const ort = await importPeer('onnxruntime-web');
  ort.env.wasm.numThreads = 1;
  for (const sample of samples('static')) {
    // No two runtimes draw the same numbers.
    if (/^(Random|Bernoulli|Multinomial)/.test(sample.opType)) continue;
    // It refuses these opsets. onnx-versions.test.js and twins in com.microsoft stand in.
    if (sample.opset >= 27) continue;
    const session = await ort.InferenceSession.create(sample.model, { logSeverityLevel: 3 });
    await check(sample, await session.run(sample.feeds));
    await session.release();
  }
});
