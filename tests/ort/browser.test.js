// What only a page has: images, beside onnxruntime-web, and the worker of env.wasm.proxy.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { root } from '../../scripts/lib/run.js';
import { launchChromium, skipWithoutChromium } from '../support/browser.js';
import { model, node, value } from '../support/onnx/build.js';
import { skipWithoutPeers } from '../support/peers.js';
import { serve } from '../support/server.js';
import * as models from './models.js';

const OURS = '/dist/ort.js';
const THEIRS = '/tests/peers/node_modules/onnxruntime-web/dist/ort.wasm.bundle.min.mjs';

const FILES = {
  '': '<!doctype html>',
  'arithmetic.onnx': models.arithmetic,
  'unknown.onnx': models.unknownOperators,
  'external.onnx': models.external('weights.bin'),
  'weights.bin': models.externalWeights,
  'square.onnx': model({
    inputs: [value('x', 'float32', ['n', 'n'])],
    nodes: [node('MatMul', ['x', 'x'], ['y'])],
  }),
};

describe('in a page', { skip: skipWithoutChromium() || skipWithoutPeers() }, () => {
  let browser, server;
  const routes = {};
  for (const [name, body] of Object.entries(FILES)) {
    routes[`/app/${name}`] = (_, response) => response.end(body);
  }
  before(async () => {
    [browser, server] = [await launchChromium(), await serve(root, { routes })];
  });
  after(() => browser.close().then(server.close));

  /** Calls `program` with a runtime's module, in a new page. */
  async function inPage(runtime, program) {
    const page = await browser.newPage();
    await page.goto(`${server.url}app/`);
    return page.evaluate(`import('${runtime}').then(${program})`).finally(() => page.close());
  }

  test('images convert as in onnxruntime-web', async () => {
    const program = async ({ Tensor }) => {
      const bytes = Uint8ClampedArray.from({ length: 24 }, (_, i) => (i % 4 === 3 ? 255 : 10 * i));
      const pixels = new ImageData(bytes, 3, 2);
      const norm = { mean: [2, 4, 8], bias: [1, 2, 3] };
      const tensor = await Tensor.fromImage(pixels);
      const element = Object.assign(new Image(), { src: tensor.toDataURL() });
      await element.decode();
      const tensors = [
        tensor,
        await Tensor.fromImage(pixels, { tensorFormat: 'RGBA' }),
        await Tensor.fromImage(pixels, { tensorFormat: 'BGR', norm }),
        await Tensor.fromImage(pixels, { tensorFormat: 'RBG', norm: { mean: 1, bias: -5 } }),
        await Tensor.fromImage(element),
        await Tensor.fromImage(element.src),
        await Tensor.fromImage(await createImageBitmap(pixels), {}),
      ];
      const images = [
        tensor.toImageData(),
        tensors[1].toImageData({ format: 'RGBA' }),
        tensors[2].toImageData({ format: 'RGB', norm }),
      ];
      return [
        tensors.map(({ type, dims, data }) => [type, dims, [...data]]),
        images.map(({ width, height, data }) => [width, height, [...data]]),
      ];
    };
    assert.deepEqual(await inPage(OURS, program), await inPage(THEIRS, program));
  });

  test('images are resized, and may be NHWC or BGR both ways', async () => {
    const result = await inPage(OURS, async ({ Tensor }) => {
      const pixels = new ImageData(Uint8ClampedArray.of(10, 20, 30, 255), 1, 1);
      const layout = { tensorLayout: 'NHWC', norm: { mean: 1 } };
      const size = { resizedWidth: 2, resizedHeight: 1 };
      const tensor = await Tensor.fromImage(pixels, { ...layout, ...size, tensorFormat: 'BGR' });
      const { data } = tensor.toImageData({ ...layout, format: 'BGR' });
      return [tensor.dims, [...tensor.data], [...data]];
    });
    assert.deepEqual(result, [
      [1, 1, 2, 3],
      [30, 20, 10, 30, 20, 10],
      [10, 20, 30, 255, 10, 20, 30, 255],
    ]);
  });

  test('proxied sessions work as in onnxruntime-web', async () => {
    const program = async ({ env, InferenceSession, Tensor }) => {
      env.wasm.proxy = true;
      const floats = (values, dims) => new Tensor('float32', values, dims);
      const outcome = (promise) => promise.then(({ sum }) => [...sum.data]).catch(() => 'rejects');
      const bytes = await (await fetch('arithmetic.onnx')).arrayBuffer();
      const session = await InferenceSession.create(bytes, { logSeverityLevel: 4 });
      const run = (x) => session.run({ x, 1: floats([10, 20]) });
      const { sum } = await run(floats([1, 2], [1, 2]));
      const calls = [run(sum), run(floats([1])), run(floats([3, 4], [1, 2]))];
      const outcomes = await Promise.all(calls.map(outcome));
      await session.release();
      const late = await outcome(run(floats([1, 2], [1, 2])));
      return [session.inputMetadata, session.outputNames, sum instanceof Tensor, outcomes, late];
    };
    assert.deepEqual(await inPage(OURS, program), await inPage(THEIRS, program));
  });

  test("the worker takes the page's URLs, leaves its arrays, and keeps an error's list", async () => {
    const result = await inPage(OURS, async ({ env, InferenceSession, Tensor }) => {
      env.wasm.proxy = true;
      const externalData = ['weights.bin'];
      const session = await InferenceSession.create('external.onnx', { externalData });
      const x = new Tensor(Float32Array.of(0, 1, 2).subarray(1));
      const { y } = await session.run({ x });
      const error = await InferenceSession.create('unknown.onnx').catch((error) => error);
      const { UnsupportedModelError } = await import('/dist/browser.js');
      return [[...y.data], [...x.data], error instanceof UnsupportedModelError, error.unsupported];
    });
    assert.deepEqual(result, [[11, 22], [1, 2], true, ['operator Frobnicate', 'operator Twiddle']]);
  });

  test('the page goes on working during a proxied run, and loads no wasm itself', async () => {
    const result = await inPage(OURS, async ({ env, InferenceSession, Tensor }) => {
      env.wasm.proxy = true;
      const session = await InferenceSession.create('square.onnx');
      const run = session.run({ x: new Tensor(new Float32Array(2 ** 20).fill(1), [1024, 1024]) });
      const timer = new Promise((resolve) => setTimeout(resolve, 0, 'timer'));
      const first = await Promise.race([timer, run]);
      const files = performance.getEntriesByType('resource').map(({ name }) => name);
      return [first, (await run).y.data[0], files.filter((name) => name.endsWith('.wasm'))];
    });
    assert.deepEqual(result, ['timer', 1024, []]);
  });

  test('a worker that cannot start rejects each time', async (t) => {
    routes['/dist/ort-worker.js'] = (_, response) => response.writeHead(404).end();
    t.after(() => delete routes['/dist/ort-worker.js']);
    const messages = await inPage(OURS, async ({ env, InferenceSession }) => {
      env.wasm.proxy = true;
      const attempt = () => InferenceSession.create('arithmetic.onnx').catch(String);
      return [await attempt(), await attempt()];
    });
    for (const message of messages) assert.match(message, /worker of env.wasm.proxy failed/);
  });
});
