// What holds of pretrained models beyond their recorded outputs, which onnx-cases.test.js checks.
import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as sw from 'stridewise';
import { sharedFolder, skipWithoutShared } from '../support/needs.js';
import { assertClose } from '../support/onnx/compare.js';
import { feedsOf, readCases, readPorts } from '../support/onnx/test-data.js';
import { importPeer, skipWithoutPeers } from '../support/peers.js';

await sw.init();

const skip = skipWithoutShared();
const cases = skip ? undefined : readCases(join(sharedFolder, 'models'));
const pathOf = (name) => join(sharedFolder, 'models', name, 'model.onnx');
const TOLERANCE = { ofLargest: 1e-3 };

async function load(t, name, options) {
  const graph = await sw.loadOnnx(pathOf(name), options);
  t.after(() => graph.dispose());
  return graph;
}

test('ultraface is wholly static', { skip }, async (t) => {
  const { nodes } = await load(t, 'ultraface');
  assert.ok(nodes.length > 0);
  for (const { op, name, outputs } of nodes) {
    assert.notEqual(op, 'Shape');
    for (const { shape } of outputs) assert.ok(shape.every(Number.isInteger), `${name}: ${shape}`);
  }
});

test('after a load and a run, the weights of magika exist once', { skip }, async (t) => {
  const graph = await load(t, 'magika');
  const { model, dataSets } = cases.get('magika');
  sw.scope(() => void graph.run(feedsOf(readPorts(model), dataSets[0])));
  assert.ok(
    sw.memory().bytes < 1.15 * statSync(pathOf('magika')).size,
    `${sw.memory().bytes} bytes`,
  );
});

test(
  'silero-vad carries its state over a stream as onnxruntime-web does',
  { skip: skip || skipWithoutPeers() },
  async (t) => {
    const ort = await importPeer('onnxruntime-web');
    ort.env.wasm.numThreads = 1;
    const session = await ort.InferenceSession.create(cases.get('silero-vad').model, {
      logSeverityLevel: 3,
    });
    const graph = await load(t, 'silero-vad');
    // Something like a vowel, which swells and fades.
    const sample = (time) =>
      [1, 2, 3, 5, 6].reduce((sum, k) => sum + Math.sin(2 * Math.PI * 140 * k * time) / k, 0) *
      0.3 *
      Math.sin(2 * Math.PI * time) ** 2;

    for (const [rate, length] of [
      [16000, 576],
      [8000, 288],
    ]) {
      let ours = sw.zeros([2, 1, 128]);
      let theirs = ours.toObject();
      const sr = new ort.Tensor('int64', BigInt64Array.of(BigInt(rate)), []);
      for (let step = 0; step < 20; step++) {
        const audio = Float32Array.from({ length }, (_, i) => sample((step * length + i) / rate));
        const input = new ort.Tensor('float32', audio, [1, length]);
        const expected = await session.run({ input, sr, state: theirs });
        const { output, stateN } = graph.run({ input, sr: rate, state: ours });
        assertClose(output, expected.output, { absolute: 1e-4 }, `output ${step}`);
        assertClose(stateN, expected.stateN, TOLERANCE, `state ${step}`);
        for (const used of [output, ours]) used.dispose();
        [ours, theirs] = [stateN, expected.stateN];
      }
      ours.dispose();
    }
  },
);
