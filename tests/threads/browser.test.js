import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import * as sw from 'stridewise';
import { root } from '../../scripts/lib/run.js';
import { launchChromium, skipWithoutChromium } from '../support/browser.js';
import { model, node, tensor, value } from '../support/onnx/build.js';
import { serve } from '../support/server.js';
import { hashes } from './work.js';

const ISOLATED = {
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-embedder-policy': 'require-corp',
};

await sw.init({ threads: 1, reproducible: true });
const inNode = hashes(sw);

const LARGE_MODEL = model({
  inputs: [value('x', 'float32', [1, 1024])],
  weights: [tensor('w', 'float32', [1024, 1024], new Float32Array(2 ** 20).fill(1))],
  nodes: [node('MatMul', ['x', 'w'], ['y'])],
});

describe('threads in Chromium', { skip: skipWithoutChromium() }, () => {
  let browser;
  before(async () => (browser = await launchChromium()));
  after(() => browser.close());

  /** Gives what `job(sw, work, argument)` returns in a page, or in a worker of that page. */
  async function run(job, { headers = ISOLATED, argument, inWorker = false }) {
    const source = `
      import * as sw from '/dist/browser.js';
      import * as work from '/tests/threads/work.js';
      export const result = await (${job})(sw, work, ${JSON.stringify(argument)});
      if (!globalThis.document) postMessage(result);`;
    const answer = (type, body) => (_, reply) => reply.setHeader('content-type', type).end(body);
    const routes = {
      '/': answer('text/html', '<!doctype html>'),
      '/job.js': answer('text/javascript', source),
      '/model.onnx': answer('application/octet-stream', LARGE_MODEL),
    };
    const server = await serve(root, { headers, routes });
    const page = await browser.newPage();
    const wasmFiles = [];
    page.on('request', (request) => request.url().endsWith('.wasm') && wasmFiles.push(request));
    try {
      await page.goto(server.url);
      const result = await page.evaluate(async (inWorker) => {
        if (!inWorker) return (await import('/job.js')).result;
        const worker = new Worker('/job.js', { type: 'module' });
        return new Promise((resolve, reject) => {
          worker.onmessage = ({ data }) => resolve(data);
          worker.onerror = ({ message }) => reject(new Error(message));
        });
      }, inWorker);
      assert.equal(wasmFiles.length, 1);
      return result;
    } finally {
      await page.close().finally(server.close);
    }
  }

  async function hashAll(sw, work, options) {
    await sw.init(options);
    await work.withAllWorkers(sw);
    return { ...work.hashes(sw), ...sw.engine(), rest: work.fusedRest(sw) };
  }

  for (const inWorker of [false, true]) {
    test(`an isolated ${inWorker ? 'worker' : 'page'} gives Node's bits if reproducible`, async () => {
      const found = await run(hashAll, { argument: { threads: 3, reproducible: true }, inWorker });
      assert.deepEqual(found, { ...inNode, threads: 3, workers: 2, relaxedSimd: false, rest: 0 });
    });
  }

  test('a page that is not isolated has one thread, and the same relaxed results', async () => {
    const alone = await run(hashAll, { argument: { threads: 3 }, headers: {} });
    const shared = await run(hashAll, { argument: { threads: 3 } });
    assert.deepEqual([alone.threads, alone.relaxedSimd, alone.others], [1, true, inNode.others]);
    assert.deepEqual(shared, { ...alone, threads: 3, workers: 2 });
    // Products differ from the plain ones just where the processor fuses.
    assert.equal(alone.products[0] !== inNode.products[0], alone.rest === 2 ** -24);
  });

  for (const policy of [
    `script-src 'self' 'wasm-unsafe-eval'`,
    `require-trusted-types-for 'script'`,
  ]) {
    test(`a page runs without workers under ${policy}`, async () => {
      const job = async (sw, work) => {
        await sw.init({ threads: 3 });
        const y = (await sw.loadOnnx('/model.onnx')).run({ x: sw.ones([1, 1024]) }).y;
        await work.pause(200);
        return [y.mean().item(), work.largeProduct(sw), sw.engine().workers];
      };
      const headers = { ...ISOLATED, 'content-security-policy': policy };
      assert.deepEqual(await run(job, { headers }), [1024, 512, 0]);
    });
  }

  test('a random operator with no seed draws afresh on shared memory', async () => {
    const nodes = [node('RandomUniform', [], ['y'], { shape: [8] })];
    const job = async (sw, work, bytes) => {
      await sw.init({ threads: 2 });
      const draw = async () => (await sw.loadOnnx(Uint8Array.from(bytes))).run({}).y.toArray();
      return [sw.engine().threads, await draw(), await draw()];
    };
    const [threads, first, second] = await run(job, { argument: [...model({ nodes })] });
    assert.equal(threads, 2);
    assert.notDeepEqual(first, second);
  });

  test('loading a large model starts the workers', async () => {
    const job = async (sw, work) => {
      await sw.init({ threads: 2 });
      await work.pause(100);
      const before = sw.engine().workers;
      await sw.loadOnnx('/model.onnx');
      for (let i = 0; i < 1000 && sw.engine().workers === 0; i++) await work.pause(10);
      return [before, sw.engine().workers];
    };
    assert.deepEqual(await run(job, {}), [0, 1]);
  });
});
