// What stridewise/ort does that onnxruntime-web does not, or does wrongly.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { inspect } from 'node:util';
import * as sw from 'stridewise';
import { env, InferenceSession, Tensor } from 'stridewise/ort';
import { temporaryFolder } from '../package/install.js';
import * as models from './models.js';

const x = new Tensor('float32', [1, 2]);

test('numThreads sets the threads', async () => {
  for (const count of [3, 1]) {
    env.wasm.numThreads = count;
    await InferenceSession.create(models.gather);
    assert.equal(sw.engine().threads, count);
  }
});

test("ONNX Runtime's files are never asked for", async () => {
  env.wasm.wasmPaths = '/absent/';
  env.wasm.wasmBinary = Uint8Array.of(1);
  await InferenceSession.create(models.gather);
  assert.equal(env.versions.web, undefined);
});

test('a model that cannot run rejects with all that it lacks', async () => {
  await assert.rejects(InferenceSession.create(models.unknownOperators), (error) => {
    assert.ok(error instanceof sw.UnsupportedModelError);
    assert.deepEqual(error.unsupported, ['operator Frobnicate', 'operator Twiddle']);
    assert.match(error.message, /Frobnicate[^]*Twiddle/);
    return true;
  });
});

test('a GPU provider runs on the CPU, and its outputs are there', async () => {
  for (const provider of ['webgpu', 'webgl', 'cuda', { name: 'webnn', deviceType: 'gpu' }]) {
    const options = { executionProviders: [provider], preferredOutputLocation: 'gpu-buffer' };
    const session = await InferenceSession.create(models.identity('float32', [2]), options);
    const { y } = await session.run({ x });
    assert.deepEqual([y.location, y.data], ['cpu', x.data]);
  }
});

test('external data is found beside a path, and by a name that is its location', async () => {
  const folder = temporaryFolder();
  const [path, weights] = [join(folder, 'model.onnx'), join(folder, 'model.onnx_data')];
  writeFileSync(path, models.external('model.onnx_data'));
  writeFileSync(weights, models.externalWeights);
  const url = `data:;base64,${Buffer.from(models.externalWeights).toString('base64')}`;
  const blob = new Blob([models.externalWeights]);
  for (const given of [
    [path],
    [models.external(url), { externalData: [url] }],
    [models.external('w'), { externalData: [{ path: 'w', data: blob }] }],
  ]) {
    const session = await InferenceSession.create(...given);
    assert.deepEqual((await session.run({ x })).y.data, Float32Array.of(11, 22));
  }
});

test('a tensor that is given for an output is filled', async () => {
  const session = await InferenceSession.create(models.identity('float32', [2]));
  const y = new Tensor('float32', [0, 0]);
  await session.run({ x }, { y });
  assert.deepEqual(y.data, x.data);
});

test('outputs outlive a scope that their run began in', async () => {
  const session = await InferenceSession.create(models.identity('float32', [2]));
  let running;
  sw.scope(() => void (running = session.run({ x })));
  assert.deepEqual((await running).y.data, x.data);
});

test('a size with no name is the empty name', async () => {
  const session = await InferenceSession.create(models.identity('int64', [null, 3]));
  assert.deepEqual(session.inputMetadata[0].shape, ['', 3]);
});

test('an output prints with its elements, and goes into the rest of the library', async () => {
  const session = await InferenceSession.create(models.identity('float32', [2]));
  const { y } = await session.run({ x });
  assert.equal(inspect(y), inspect(x));
  assert.equal(sw.sum(y).item(), 3);
  const outputs = await session.run({ x: sw.tensor([3, 4]).toObject() });
  assert.deepEqual(outputs.y.data, Float32Array.of(3, 4));
});
