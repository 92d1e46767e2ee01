import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { launchChromium, skipWithoutChromium } from '../support/browser.js';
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
