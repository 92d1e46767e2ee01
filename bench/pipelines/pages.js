// Serves the zoo, and gives each runtime a page of its own in Chromium.
/** @import { Subject } from '../types.js' */
import { root } from '../../scripts/lib/run.js';
import { ISOLATION, PEERS, subjectOf, text } from '../harness/chromium.js';
import { ORT, OURS } from '../libraries/index.js';
import { importSupport } from '../support.js';

/** Of onnxruntime-web's builds, the one for the CPU alone is the fastest. */
const RUNTIMES = {
  [OURS]: '/dist/ort.js',
  [ORT]: `${PEERS}/onnxruntime-web/dist/ort.wasm.bundle.min.mjs`,
};

/** @param {string} runtime */
function pageWith(runtime) {
  const imports = {
    '@huggingface/transformers': `${PEERS}/@huggingface/transformers/dist/transformers.web.js`,
    'onnxruntime-web/webgpu': runtime,
    'onnxruntime-common': runtime,
    wllama: `${PEERS}/@wllama/wllama/esm/index.js`,
    'wllama.wasm': `${PEERS}/@wllama/wllama/esm/wasm/wllama.wasm`,
  };
  return `<!doctype html>
    <script type="importmap">${JSON.stringify({ imports })}</script>
    <script type="module">globalThis.subject = import('/bench/pipelines/page.js');</script>`;
}

/** @param {string} zoo */
export async function openPages(zoo) {
  const { serve } = await importSupport('server');
  const { launchChromium } = await importSupport('browser');
  const { speak } = await importSupport('pipelines/speech');
  const routes = {
    '/speech': text('application/octet-stream', Buffer.from(speak().buffer)),
    '/ours': text('text/html', pageWith(RUNTIMES[OURS])),
    '/peer': text('text/html', pageWith(RUNTIMES[ORT])),
  };
  /** @type {import('playwright-core').Browser} */
  const browser = await launchChromium();
  const server = await serve(root, { headers: ISOLATION, routes, mounts: { '/zoo/': zoo } });
  return {
    version: `Chromium ${browser.version().split('.')[0]}`,
    /** @type {(library: string) => Promise<Subject>} */
    async start(library) {
      const page = await browser.newPage();
      await page.goto(server.url + (library === OURS ? 'ours' : 'peer'));
      return subjectOf(page);
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}
