// Runs each library in a page of its own, and so in a renderer process of its own.
/** @import { Engine, Row, Subject } from '../types.js' */
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { root } from '../../scripts/lib/run.js';
import { THREADED } from '../libraries/index.js';
import { importSupport } from '../support.js';

export const PEERS = '/bench/peers/node_modules';
const TFJS_ADAPTER = '/bench/peers/tfjs.js';
const TFJS_WASM = 'tfjs-backend-wasm-simd.wasm';

const IMPORTS = {
  stridewise: '/dist/browser.js',
  'onnxruntime-web': `${PEERS}/onnxruntime-web/dist/ort.wasm.bundle.min.mjs`,
  'numpy-ts': `${PEERS}/numpy-ts/dist/numpy-ts.browser.js`,
  '@jax-js/jax': `${PEERS}/@jax-js/jax/dist/index.js`,
  '@huggingface/transformers': `${PEERS}/@huggingface/transformers/dist/transformers.js`,
};

const PAGE = `<!doctype html>
<script type="importmap">${JSON.stringify({ imports: IMPORTS })}</script>
<script type="module">
  import { createSubject } from '/bench/harness/subject.js';
  const library = new URLSearchParams(location.search).get('library');
  // Without it, no library can start a second thread.
  if (library !== '${THREADED}') delete globalThis.Worker;
  const host = { processorTime: () => 0, peakBytes: () => 0 };
  globalThis.subject = createSubject(library, host);
</script>`;

/** An isolated page has a clock of 5 µs in place of 100. */
export const ISOLATION = {
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-embedder-policy': 'require-corp',
};

/** @typedef {(request: unknown, response: import('node:http').ServerResponse) => void} Route */

/** @type {(type: string, body: string | Buffer) => Route} */
export const text = (type, body) => (_, response) =>
  response.setHeader('content-type', type).end(body);

/** @type {(type: string, path: string) => Route} */
const file = (type, path) => (_, response) =>
  createReadStream(path).pipe(response.setHeader('content-type', type));

/** tfjs alone has no module that a browser loads as it is. */
async function bundleTfjs() {
  const entryPoints = [join(root, TFJS_ADAPTER)];
  const { outputFiles } = await build({ entryPoints, bundle: true, format: 'esm', write: false });
  return outputFiles[0].text;
}

/**
 * Calls the methods of the page's global `subject`, which may be a promise.
 * @param {import('playwright-core').Page} page
 * @param {(argument: unknown) => unknown} [forPage]
 * @returns {Subject}
 */
export const subjectOf = (page, forPage = (argument) => argument) => ({
  // As JSON, a reply crosses far faster than by Playwright's own encoding.
  call: async (method, argument) =>
    JSON.parse(
      await page.evaluate(
        async ({ method, argument }) => {
          const subject = await Reflect.get(globalThis, 'subject');
          return JSON.stringify((await subject[method](argument)) ?? null);
        },
        { method, argument: forPage(argument) },
      ),
    ),
  stop: () => page.close(),
});

/** @type {() => Promise<Engine>} */
export async function openEngine() {
  const { serve } = await importSupport('server');
  const { launchChromium } = await importSupport('browser');
  const tfjsWasm = join(root, PEERS, '@tensorflow/tfjs-backend-wasm/dist', TFJS_WASM);
  /** @type {Record<string, Route>} */
  const routes = {
    '/': text('text/html', PAGE),
    [TFJS_ADAPTER]: text('text/javascript', await bundleTfjs()),
    [`/${TFJS_WASM}`]: file('application/wasm', tfjsWasm),
  };
  /** @type {import('playwright-core').Browser} */
  const browser = await launchChromium();
  const server = await serve(root, { headers: ISOLATION, routes });

  /** Gives a row's model file a URL. @param {any} argument */
  function servable(argument) {
    const path = /** @type {Row | undefined} */ (argument)?.file;
    if (!path) return argument;
    const url = `/models/${encodeURIComponent(path)}`;
    routes[url] = file('application/octet-stream', path);
    return { ...argument, file: url };
  }

  return {
    name: 'chromium',
    version: `Chromium ${browser.version().split('.')[0]}`,
    async start(library) {
      const page = await browser.newPage();
      await page.goto(`${server.url}?library=${library}`);
      return subjectOf(page, servable);
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}
