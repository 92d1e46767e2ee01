// A transformer from the Hugging Face hub, against onnxruntime-web.
import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as sw from 'stridewise';
import { miniLmFolder, skipWithoutMiniLm } from '../support/minilm.js';
import { assertClose } from '../support/onnx/compare.js';
import { importPeer, skipWithoutPeers } from '../support/peers.js';

await sw.init();

const skip = skipWithoutPeers() || (await skipWithoutMiniLm());
const pathOf = (name) => join(miniLmFolder, 'onnx', `${name}.onnx`);

/** Later rows are shorter, and padded. */
function tokens(batch, length) {
  const column = (entry) => ({
    type: 'int64',
    data: BigInt64Array.from({ length: batch * length }, (_, i) => BigInt(entry(i))),
    dims: [batch, length],
    location: 'cpu',
  });
  const isToken = (i) => i % length < length - Math.floor(i / length);
  return {
    input_ids: column((i) => (i % length === 0 ? 101 : isToken(i) * (2000 + ((i * 7919) % 9000)))),
    attention_mask: column(isToken),
    token_type_ids: column(() => 0),
  };
}

async function compare(name, check) {
  const ort = await importPeer('onnxruntime-web');
  ort.env.wasm.numThreads = 1;
  const session = await ort.InferenceSession.create(readFileSync(pathOf(name)));
  const graph = await sw.loadOnnx(pathOf(name));
  assert.deepEqual(graph.outputs.last_hidden_state.shape, ['batch_size', 'sequence_length', 384]);
  const count = (op) => graph.nodes.filter((node) => node.op === op).length;
  assert.deepEqual(['Attention', 'Gelu', 'LayerNormalization'].map(count), [6, 6, 13]);
  for (const [batch, length] of [
    [1, 1],
    [1, 16],
    [3, 7],
    [2, 67],
  ]) {
    const feeds = tokens(batch, length);
    const expected = (await session.run(feeds)).last_hidden_state;
    sw.scope(() => check(graph.run(feeds).last_hidden_state, expected, feeds.attention_mask));
  }
  const { size } = statSync(pathOf(name));
  const { bytes, heapBytes } = sw.memory();
  assert.ok(bytes < 1.05 * size, `${bytes} bytes are live, for a file of ${size}`);
  assert.ok(
    heapBytes < 1.3 * size + 2 ** 24,
    `the heap has ${heapBytes} bytes, for a file of ${size}`,
  );
  graph.dispose();
  await session.release();
}

// The smaller model is first, since the heap never shrinks.
test('quantised MiniLM gives the same embeddings, and holds its weights once', { skip }, () =>
  compare('model_quantized', (actual, expected, mask) => {
    const pooled = (hidden) =>
      sw.multiply(hidden, sw.expandDims(mask, -1)).sum({ axis: 1 }).normalize({ axis: 1 });
    const cosines = pooled(actual).multiply(pooled(expected)).sum({ axis: 1 }).toArray();
    assert.ok(Math.min(...cosines) >= 0.99, `cosines ${cosines}`);
  }),
);

test('MiniLM agrees to 1e-4, and holds its weights once', { skip }, () =>
  compare('model', (actual, expected) =>
    assertClose(actual, expected, { absolute: 1e-4 }, 'last_hidden_state'),
  ),
);
