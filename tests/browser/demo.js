// Builds the demo, serves it under a sub-path, and opens it in Chromium.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build, resolveConfig } from 'vite';
import { root } from '../../scripts/lib/run.js';
import { launchChromium } from '../support/browser.js';
import { serve } from '../support/server.js';

export const webFolder = join(root, 'web');

/** Far more than any step needs, even on a busy machine. */
const TIMEOUT_MS = 180_000;

/** Where the page looks for models, in place of the Hugging Face hub. */
export const HUB_PATH = '/hub/';

/** As markup, this would make an element and throw an error, and `open` would report both. */
export const MARKUP = '<img id=injected src=x onerror="throw 1">';

/** Opens a page that fails the test on an uncaught error, or on a request to another server. */
export async function openPage(t, browser, url, options) {
  const context = await browser.newContext(options);
  context.setDefaultTimeout(TIMEOUT_MS);
  const page = await context.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  context.on('request', (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) faults.push(request.url());
  });
  t.after(async () => {
    const injected = await page.locator('#injected').count();
    await context.close();
    assert.deepEqual({ faults, injected }, { faults: [], injected: 0 });
  });
  await page.goto(url);
  return page;
}

export async function startDemo(routes = {}, browserFlags = []) {
  const outDir = mkdtempSync(join(tmpdir(), 'stridewise-demo-'));
  process.env.VITE_HUB_URL = HUB_PATH;
  await build({ root: webFolder, logLevel: 'error', build: { outDir } });
  const browser = await launchChromium(browserFlags);
  const { headers } = (await resolveConfig({ root: webFolder }, 'serve')).server;
  const server = await serve(outDir, { base: '/some/path/', routes });
  const isolatedServer = await serve(outDir, { routes, headers });
  return {
    browser,
    folder: outDir,
    /** `isolated` asks for the headers that `npm start` sends. */
    async open(t, view, { isolated, ...options } = {}) {
      const { url } = isolated ? isolatedServer : server;
      const page = await openPage(t, browser, `${url}#${view}`, options);
      await started(page);
      return page;
    },
    async close() {
      await browser.close();
      server.close();
      isolatedServer.close();
      rmSync(outDir, { recursive: true });
    },
  };
}

/** Waits until the page shows the answer to its last edit. */
export const settled = (page) =>
  page.waitForFunction(() => !document.querySelector('[aria-busy=true], [data-state=loading]'));

/** Waits for the views that open an image or a model by themselves. */
async function started(page) {
  await page.waitForFunction(() => !document.querySelector('.empty, [data-state=empty]'));
  await settled(page);
}

export async function reload(page) {
  await page.reload();
  await started(page);
}

export async function click(page, name) {
  await page.getByRole('button', { name, exact: true }).click();
  await settled(page);
}

export const focused = (page) => page.evaluate(() => document.activeElement.tagName);

/** The labels of the boxes that are marked as wrong. */
export const marked = async (page) =>
  (await texts(page, 'label:has([aria-invalid=true])')).map((label) => label.trim());

/** The text of the visible elements that match. */
export const texts = (page, selector) =>
  page.locator(selector).filter({ visible: true }).allTextContents();

export const text = async (page, selector) => (await texts(page, selector)).join('').trim();

/** Notes each text that an element has from now on, however briefly. Gives a function to get them. */
export async function watchTexts(page, selector) {
  const seen = await page.locator(selector).evaluateHandle((watched) => {
    const found = new Set();
    const note = () => found.add(watched.textContent);
    new MutationObserver(note).observe(watched, { childList: true, subtree: true });
    return found;
  });
  return () => seen.evaluate((found) => [...found]);
}

export async function choose(page, name) {
  await page.getByRole('radio', { name }).check();
  await settled(page);
}

export async function fill(page, label, value) {
  await page.getByLabel(label, { exact: true }).fill(value);
  await settled(page);
}

/** Picks files, each a path or `[name, bytes]`. */
export async function pick(page, ...files) {
  const described = files.map((file) =>
    Array.isArray(file) ? { name: file[0], mimeType: '', buffer: Buffer.from(file[1]) } : file,
  );
  await page.locator('section:not([hidden]) input[type=file]').setInputFiles(described);
  await settled(page);
}

/** Drops files, each `[name, bytes]`, on the footer, which is outside every view. */
export async function drop(page, ...files) {
  const dataTransfer = await page.evaluateHandle(
    (described) => {
      const transfer = new DataTransfer();
      for (const [name, bytes] of described)
        transfer.items.add(new File([Uint8Array.from(bytes)], name));
      return transfer;
    },
    files.map(([name, bytes]) => [name, [...bytes]]),
  );
  await page.locator('footer').dispatchEvent('drop', { dataTransfer });
  await settled(page);
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await settled(page);
}

export async function assertFitsPhone(page) {
  await page.setViewportSize({ width: 320, height: 640 });
  for (const size of ['100%', '200%']) {
    const width = await page.evaluate((size) => {
      document.documentElement.style.fontSize = size;
      return document.documentElement.scrollWidth;
    }, size);
    assert.equal(width, 320, `with text at ${size}`);
  }
  await page.evaluate(() => document.documentElement.removeAttribute('style'));
}
