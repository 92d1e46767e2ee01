import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { launchChromium, skipWithoutChromium } from '../support/browser.js';
import { model, node, value } from '../support/onnx/build.js';
import { serve } from '../support/server.js';
import { JOB_RESULT } from './app/job.js';
import { installTarball } from './install.js';
import { readReport } from './page.js';

const BUNDLE = '/node_modules/stridewise/dist/browser.js';
const WASM = '/node_modules/stridewise/dist/stridewise.wasm';

describe('the tarball with no bundler', { skip: skipWithoutChromium() }, () => {
  const { project } = installTarball();
  let browser;
  before(async () => (browser = await launchChromium()));
  after(() => browser.close());

  async function open(t, options) {
    const server = await serve(project, options);
    const page = await browser.newPage();
    t.after(() => page.close().finally(server.close));
    await page.goto(new URL('/job.js', server.url).href);
    return { page, url: server.url };
  }

  const tryInit = (page) =>
    page.evaluate(async (bundle) => {
      const sw = await import(bundle);
      return sw.init().then(
        () => ({ sum: sw.sum([1, 2, 3]).item(), isolated: crossOriginIsolated }),
        ({ code, message }) => ({ code, message }),
      );
    }, BUNDLE);

  test('runs in a page, a module worker and a service worker, under a strict CSP', async (t) => {
    const headers = { 'content-security-policy': `script-src 'self' 'wasm-unsafe-eval'` };
    const server = await serve(project, { base: '/sub/path/', headers });
    t.after(server.close);
    const report = await readReport(browser, `${server.url}plain.html`);
    assert.deepEqual(report, [JOB_RESULT, JOB_RESULT, JOB_RESULT]);
  });

  const isolation = {
    'cross-origin-opener-policy': 'same-origin',
    'cross-origin-embedder-policy': 'require-corp',
  };
  for (const [where, headers] of Object.entries({ plain: {}, isolated: isolation })) {
    test(`streams a model in an AudioWorklet of a page that is ${where}`, async (t) => {
      const summing = model({
        inputs: [value('x', 'float32', [1, 128]), value('niveau_é', 'float32', [1, 128])],
        nodes: [node('Add', ['x', 'niveau_é'], ['next']), node('Neg', ['next'], ['y'])],
        outputs: ['next', 'y'].map((name) => value(name, 'float32', [1, 128])),
      });
      const { page } = await open(t, { headers });
      const outcome = await page.evaluate(
        async ([wasmUrl, bytes]) => {
          const context = new OfflineAudioContext(1, 3 * 128, 16000);
          await context.audioWorklet.addModule('/worklet.js');
          const wasm = await (await fetch(wasmUrl)).arrayBuffer();
          const processorOptions = { wasm, model: Uint8Array.from(bytes) };
          const worklet = new AudioWorkletNode(context, 'smoother', { processorOptions });
          const { data } = await new Promise((resolve) => (worklet.port.onmessage = resolve));
          const source = new ConstantSourceNode(context, { offset: 0.25 });
          source.connect(worklet).connect(context.destination);
          source.start();
          const samples = (await context.startRendering()).getChannelData(0);
          return [data, samples[0], samples[128], samples[383]];
        },
        [WASM, [...summing]],
      );
      assert.deepEqual(outcome, ['loadOnnx: the file is not an ONNX model', -0.25, -0.5, -0.75]);
    });
  }

  test('takes the pixels of whatever a canvas can draw', async (t) => {
    const { page } = await open(t);
    const [pixels, refusals] = await page.evaluate(async (bundle) => {
      const sw = await import(bundle);
      await sw.init();
      const canvas = Object.assign(document.createElement('canvas'), { width: 4, height: 2 });
      const video = Object.assign(document.createElement('video'), { muted: true });
      video.srcObject = canvas.captureStream();
      Object.assign(canvas.getContext('2d'), { fillStyle: '#f03' }).fillRect(0, 0, 4, 2);
      const image = Object.assign(new Image(), { src: canvas.toDataURL() });
      await Promise.all([image.decode(), video.play()]);
      const bitmap = await createImageBitmap(canvas);
      const sources = [canvas, bitmap, new VideoFrame(canvas, { timestamp: 0 }), image, video];
      const read = (source) => {
        try {
          const batch = sw.fromImage(source);
          return [batch.shape, batch.mean([0, 2, 3]).multiply(10).round().toArray()];
        } catch ({ message }) {
          return message;
        }
      };
      const results = sources.map(read);
      bitmap.close();
      return [results, [bitmap, document.createElement('video')].map(read)];
    }, BUNDLE);
    assert.deepEqual(
      pixels,
      Array(5).fill([
        [1, 3, 2, 4],
        [10, 0, 2],
      ]),
    );
    for (const message of refusals) assert.match(message, /has no picture/);
  });

  test('reads and writes compressed archives', async (t) => {
    const { page } = await open(t);
    const outcome = await page.evaluate(async (bundle) => {
      const sw = await import(bundle);
      await sw.init();
      const archive = await sw.toNpz({ x: sw.arange(1e5).remainder(2) }, { compress: true });
      return [archive.length < 1e4, Number((await sw.fromNpz(archive)).x.sum())];
    }, BUNDLE);
    assert.deepEqual(outcome, [true, 5e4]);
  });

  test('names a CSP that forbids WebAssembly', async (t) => {
    const { page } = await open(t, { headers: { 'content-security-policy': `script-src 'self'` } });
    const { code, message } = await tryInit(page);
    assert.equal(code, 'state');
    assert.match(message, /Content Security Policy/i);
  });

  for (const [answer, handler, cause] of [
    ['a 404', (_, response) => response.writeHead(404).end(), /status 404/],
    ['HTML', (_, response) => response.end('<!doctype html><p>Home'), /HTML page/],
  ]) {
    test(`names the URL that answers with ${answer}, and can try again`, async (t) => {
      const routes = { [WASM]: handler };
      const { page, url } = await open(t, { routes });
      const { code, message } = await tryInit(page);
      assert.equal(code, 'state');
      assert.ok(message.includes(new URL(WASM, url).href), message);
      assert.match(message, cause);

      delete routes[WASM];
      assert.deepEqual(await tryInit(page), { sum: 6, isolated: false });
    });
  }
});
