// A page that is written for onnxruntime-web, and imports it in each way that packages do.
import { Tensor as CommonTensor } from 'onnxruntime-common';
import * as ort from 'onnxruntime-web';
import gpu from 'onnxruntime-web/webgpu';
import * as sw from 'stridewise';

async function main() {
  const feeds = { x: new CommonTensor('int64', [2, 0]) };
  const lookUp = async (session) => Array.from((await session.run(feeds)).y.data);
  const before = await sw.init().then(sw.memory);

  ort.env.wasm.proxy = true;
  const inWorker = await lookUp(await ort.InferenceSession.create('gather.onnx'));
  const heapIsUntouched = sw.memory().bytes === before.bytes;

  ort.env.wasm.proxy = false;
  const options = { executionProviders: ['webgpu'] };
  const inPage = await lookUp(await gpu.InferenceSession.create('gather.onnx', options));
  const heapIsShared = sw.memory().bytes > before.bytes;
  return { inWorker, inPage, heapIsUntouched, heapIsShared, oneClass: CommonTensor === gpu.Tensor };
}

main()
  .catch(String)
  .then((report) => (document.querySelector('output').textContent = JSON.stringify(report)));
