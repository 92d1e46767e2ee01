// Every download of the demo, through each way in which one can go.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { after, before, beforeEach, describe, test } from 'node:test';
import { skipWithoutChromium } from '../support/browser.js';
import { skipWithoutMiniLm } from '../support/minilm.js';
import { click, fill, focused, pick, reload, settled, startDemo, text } from './demo.js';
import { ENCODER, Hub, INT8, skipWithoutWhisper } from './hub.js';

const DOWNLOADS = [
  {
    view: 'search',
    card: '.model',
    button: 'Download model',
    file: INT8,
    progress: ['5.7 MB of 23.7 MB', '0.24'],
    saved: 'tokenizer.json, model_quantized.onnx (23.7 MB)',
    ready: 'model_quantized.onnx is ready',
  },
  {
    view: 'speech',
    card: '.model',
    button: 'Download model',
    file: ENCODER,
    progress: ['7.8 MB of 43.6 MB', '0.18'],
    saved: '7 files (43.6 MB)',
    ready: 'whisper-tiny is ready',
  },
  {
    view: 'inspector',
    card: '.source',
    button: 'MiniLM, 23 MB',
    file: INT8,
    progress: ['5.0 MB of 23.0 MB', '0.22'],
    saved: 'model_quantized.onnx (23.0 MB)',
    ready: 'The int8 model, from Hugging Face',
  },
];

const skip = skipWithoutChromium() || (await skipWithoutMiniLm()) || (await skipWithoutWhisper());

describe('downloads', { skip }, () => {
  const hub = new Hub();
  let demo;
  before(async () => (demo = await startDemo(hub.routes)));
  beforeEach(() => hub.reset());
  after(() => demo.close());

  for (const { view, card, button, file, progress, saved, ready } of DOWNLOADS) {
    const name = file.split('/').at(-1);
    const isReady = async (page) => (await text(page, card)).includes(ready);

    test(`${view}: progress, Cancel, each failure and Retry, then reload and Delete`, async (t) => {
      const page = await demo.open(t, view);
      await page.clock.install();
      const start = (name) => page.getByRole('button', { name, exact: true }).click();
      assert.deepEqual(hub.requests, []);

      let stalled = hub.stallOnce(file, 5_000_000);
      await start(button);
      let closed = once(await stalled, 'close');
      await page.getByText(progress[0]).waitFor();
      const bar = page.getByRole('progressbar');
      assert.equal(await bar.evaluate(({ value }) => value.toFixed(2)), progress[1]);
      await click(page, 'Cancel');
      await closed;
      assert.deepEqual([await text(page, `${card} .status`), await bar.count()], ['Cancelled.', 0]);
      assert.notEqual(await focused(page), 'BODY');

      stalled = hub.stallOnce(file, 5_000_000);
      await start(button);
      closed = once(await stalled, 'close');
      await page.getByText(progress[0]).waitFor();
      await page.clock.fastForward(31_000);
      await closed;
      await settled(page);
      assert.match(await text(page, '.error'), RegExp(`sent nothing of ${name} for 30 seconds`));

      for (const [answer, message] of [
        [(response) => response.writeHead(503).end(), `answered with HTTP 503 for ${name}`],
        [
          (response, bytes) =>
            response
              .writeHead(200, { 'content-length': bytes.length })
              .write(bytes.subarray(0, 1000), () => response.socket.end()),
          `The download of ${name} was cut off`,
        ],
        [(response) => response.end('<!doctype html>Sign in'), `web page came in place of ${name}`],
      ]) {
        hub.answerOnce(file, answer);
        await click(page, 'Retry');
        assert.match(await text(page, '.error'), RegExp(message));
      }
      await page.context().setOffline(true);
      await click(page, 'Retry');
      assert.match(await text(page, '.error'), RegExp(`could not be reached for ${name}`));
      await page.context().setOffline(false);
      const others = hub.requests.filter((asked) => asked !== file);
      assert.equal(new Set(others).size, others.length, 'a whole file is never fetched again');

      // A damaged file arrives whole, and must not stay saved.
      hub.answerOnce(file, (response, bytes) => response.end(bytes.subarray(0, 1000)));
      await click(page, 'Retry');
      assert.match(await text(page, '.error'), /is truncated/);
      await click(page, 'Retry');
      assert.deepEqual([await isReady(page), await text(page, '.error')], [true, '']);

      hub.reset();
      await reload(page);
      await page.getByText(ready).waitFor();
      assert.equal(await text(page, '.saved'), `Saved in this browser: ${saved}. Delete`);
      await click(page, 'Delete');
      await page.locator('.saved').waitFor({ state: 'hidden' });
      assert.notEqual(await focused(page), 'BODY');
      await reload(page);
      await page.getByRole('button', { name: button }).waitFor();
      assert.deepEqual([await isReady(page), await text(page, '.saved')], [false, '']);
      assert.deepEqual(hub.requests, []);
    });

    test(`${view}: with full storage the model runs, and is not called saved`, async (t) => {
      const page = await demo.open(t, view);
      const session = await page.context().newCDPSession(page);
      const { origin } = new URL(page.url());
      await session.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 1 });
      await click(page, button);
      assert.deepEqual([await isReady(page), await text(page, '.error, .saved')], [true, '']);
      assert.match(await text(page, '.unsaved'), /could not be saved.*storage is full/);
    });
  }

  for (const [part, pattern] of [
    ['wasm file', /\.wasm$/],
    ['script', /worker-.*\.js$/],
  ]) {
    test(`the playground recovers when the library's ${part} fails to arrive`, async (t) => {
      const page = await demo.open(t, 'search');
      await page.context().route(pattern, (route) => route.fulfill({ status: 503 }));
      await page.getByRole('link', { name: 'Playground' }).click();
      await page.getByText('The library could not be loaded').waitFor();
      await page.context().unrouteAll();
      if (part === 'script') await click(page, 'Retry');
      else await page.getByLabel('Index expression').fill('..., :3');
      await page.locator('.result:not(.empty)').waitFor();
      assert.deepEqual(
        [await text(page, '.source .shape'), await text(page, '.error')],
        ['uint8 [720, 1280, 4]', ''],
      );
      assert.equal(await page.locator('.source canvas').getAttribute('width'), '1280');
    });
  }

  test('a library that hangs is announced, given up and retried, with the same file', async (t) => {
    const page = await demo.open(t, 'search');
    await page.clock.install();
    const asked = new Promise((resolve) => page.context().route(/\.wasm$/, resolve));
    await page.getByRole('link', { name: 'Playground' }).click();
    await asked;
    assert.ok(await page.getByText('Loading the library…').isVisible());
    const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="5" height="3"/>';
    const second = page.waitForEvent('worker');
    const picking = pick(page, ['own.svg', svg]);
    await second;
    await page.clock.fastForward(61_000);
    await picking;
    assert.match(await text(page, '.error'), /^The library could not be loaded/);
    await page.context().unrouteAll({ behavior: 'ignoreErrors' });
    await click(page, 'Retry');
    await fill(page, 'Index expression', '...');
    assert.equal(await text(page, '.result .shape'), 'uint8 [3, 5, 4]');
  });
});
