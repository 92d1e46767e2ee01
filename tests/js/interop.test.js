// Tensors pass to and from onnxruntime-web and transformers.js as they are.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as sw from 'stridewise';
import { model, node, value } from '../support/onnx/build.js';
import { ONNX_DTYPES } from '../support/onnx/dtypes.js';
import { importPeer, skipWithoutPeers } from '../support/peers.js';

await sw.init();

const skip = skipWithoutPeers();
const sample = (dtype) => sw.arange(6).reshape([2, 3]).astype(dtype);

function assertSame(foreign, expected) {
  const actual = sw.tensor(foreign);
  assert.deepEqual([actual.dtype, actual.toArray()], [expected.dtype, expected.toArray()]);
}

test(
  'toObject feeds an onnxruntime-web session, and tensor takes its result',
  { skip },
  async () => {
    const ort = await importPeer('onnxruntime-web');
    ort.env.wasm.numThreads = 1;
    for (const dtype of Object.keys(ONNX_DTYPES)) {
      const bytes = model({
        inputs: [value('x', dtype, [2, 3])],
        nodes: [node('Transpose', ['x'], ['y'])],
        outputs: [value('y', dtype, [3, 2])],
      });
      const session = await ort.InferenceSession.create(bytes);
      const { y } = await session.run({ x: sw.scope(() => sample(dtype).toObject()) });
      assert.ok(y instanceof ort.Tensor);
      sw.scope(() => assertSame(y, sample(dtype).transpose()));
      await session.release();
    }
  },
);

test(
  "onnxruntime-web's scalars and empty tensors are taken, and its strings refused",
  { skip },
  async () => {
    const { Tensor } = await importPeer('onnxruntime-web');
    sw.scope(() => {
      assertSame(new Tensor('int64', [7n], []), sw.tensor(7n));
      assert.deepEqual(sw.tensor(new Tensor('float32', [], [0, 4])).shape, [0, 4]);
      assert.deepEqual(sw.add(new Tensor('int32', [1, 2]), 1).toArray(), [2, 3]);
      assert.throws(() => sw.tensor(new Tensor('string', ['a'])), {
        name: 'TensorError',
        code: 'dtype',
      });
    });
  },
);

test("toObject feeds transformers.js's Tensor, and tensor takes that", { skip }, async () => {
  const { Tensor } = await importPeer('@huggingface/transformers');
  for (const dtype of Object.keys(ONNX_DTYPES)) {
    sw.scope(() => {
      const x = sample(dtype);
      const { type, data, dims } = x.toObject();
      const theirs = new Tensor(type, data, dims);
      assertSame(theirs, x);
      assertSame(theirs.transpose(1, 0), x.transpose());
    });
  }
});
