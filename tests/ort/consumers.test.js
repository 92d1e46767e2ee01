// transformers.js and vad-web, unchanged: in Chromium through a bundler's plugin, and in Node
// through npm's overrides. The reference is the same code on onnxruntime-web in Chromium.
import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import { root } from '../../scripts/lib/run.js';
import { evaluate, runIn } from '../package/install.js';
import { launchChromium, skipWithoutChromium } from '../support/browser.js';
import { hubFolder, skipWithoutFiles } from '../support/hub-files.js';
import { skipWithoutPeers } from '../support/peers.js';
import { disagreement } from '../support/pipelines/jobs.js';
import { skipWithoutSpeech, speak } from '../support/pipelines/speech.js';
import { serve } from '../support/server.js';
import { createApp, importMap, moduleScript, pageOf } from './project.js';

const TEXT_FILES = ['config.json', 'tokenizer.json', 'tokenizer_config.json'];
const skip =
  skipWithoutChromium() ||
  skipWithoutPeers() ||
  skipWithoutSpeech() ||
  (await skipWithoutFiles('Xenova/all-MiniLM-L6-v2', [
    ...TEXT_FILES,
    'onnx/model_quantized.onnx',
  ])) ||
  (await skipWithoutFiles('Xenova/whisper-tiny', [
    ...TEXT_FILES,
    'generation_config.json',
    'preprocessor_config.json',
    'onnx/encoder_model_quantized.onnx',
    'onnx/decoder_model_merged_quantized.onnx',
  ]));

const peers = join(root, 'tests/peers/node_modules');
const VAD = '@ricky0123/vad-web';
const TRANSFORMERS = { 4: '@huggingface/transformers', 3: 'transformers-3' };
const RUNTIMES = ['onnxruntime-web', 'onnxruntime-node', 'onnxruntime-common'];
const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));
const [browserApp, nodeApp] = skip ? [] : [createApp(), createApp()];

const pipelinesEntry = (version) => `
  import * as transformers from '${TRANSFORMERS[version]}';
  import { runPipelines } from './pipelines.js';
  const main = (speech, { models, expected }) =>
    runPipelines(transformers, { models, speech, expected });`;

const VAD_ENTRY = `
  import * as vad from '${VAD}';
  import { findSpeech } from './vad.js';
  const main = (speech, { assets }) => findSpeech(vad, assets, speech);`;

const IN_PAGE = `
  globalThis.main = async (given) =>
    main(new Float32Array(await (await fetch('/app/speech')).arrayBuffer()), given);`;

describe('packages that are written for onnxruntime-web', { skip }, () => {
  let browser, server, expected, expectedSpeech;

  /** Runs a page's `main`. Gives its result, and each URL that the page asked for. */
  async function visit(path) {
    const page = await browser.newPage();
    const requests = [];
    await page.route('**', (route) => {
      const url = route.request().url();
      requests.push(url);
      return url.startsWith(server.url) ? route.continue() : route.abort();
    });
    await page.goto(`${server.url}app/${path}`);
    const given = { models: '/models/', assets: `/peers/${VAD}/dist/`, expected };
    const result = await page.evaluate((given) => globalThis.main(given), given);
    await page.close();
    return { result, requests };
  }

  async function bundle(name, entry, options) {
    const { project, write } = browserApp;
    write(`${name}.js`, entry + IN_PAGE);
    const files = { absWorkingDir: project, entryPoints: [`${name}.js`], outdir: name };
    await esbuild.build({ ...files, bundle: true, format: 'esm', logLevel: 'error', ...options });
    const runtime = '/peers/onnxruntime-web/dist/ort.wasm.bundle.min.mjs';
    const head = options.external && importMap({ runtime });
    write(`${name}/index.html`, pageOf(moduleScript(`${name}.js`), head));
    return `${name}/`;
  }

  async function onOnnxRuntime(name, entry) {
    const names = [
      'onnxruntime-common',
      ...['', '/wasm', '/webgpu'].map((path) => RUNTIMES[0] + path),
    ];
    browserApp.write('runtime.js', `export * from 'runtime';`);
    const alias = Object.fromEntries(names.map((name) => [name, './runtime.js']));
    const ownFiles = `import { env } from 'runtime'; Object.defineProperty(env.wasm, 'wasmPaths', { get() {}, set() {} });`;
    const path = await bundle(name, ownFiles + entry, { alias, external: ['runtime'] });
    return (await visit(path)).result;
  }

  async function onStridewise(path) {
    const { result, requests } = await visit(path);
    const isForeign = (url) => !url.startsWith(server.url) || /ort-wasm|onnxruntime/.test(url);
    assert.deepEqual(requests.filter(isForeign), []);
    return result;
  }

  before(async () => {
    const { project, write } = browserApp;
    const filter = (path) =>
      !/\.(map|wasm|onnx|ts)$|node_modules.*node_modules/.test(path.slice(root.length));
    for (const name of [VAD, ...Object.values(TRANSFORMERS)]) {
      cpSync(join(peers, name), join(project, 'node_modules', name), { recursive: true, filter });
    }
    for (const app of [browserApp, nodeApp]) app.write('speech', speak());
    write('index.html', pageOf(moduleScript('./transformers-4.js')));
    browser = await launchChromium();
    server = await serve(null, {
      mounts: { '/app/': project, '/models/': hubFolder, '/peers/': peers },
    });
    expected = await onOnnxRuntime('reference', pipelinesEntry(4));
    assert.match(expected[1].text, /nice today/);
    expectedSpeech = await onOnnxRuntime('reference-vad', VAD_ENTRY);
    assert.equal(JSON.parse(expectedSpeech.text).length, 1);
  });
  after(() => browser.close().then(server.close));

  const checkPipelines = (answers) =>
    expected.forEach((answer, i) =>
      assert.ifError(disagreement(answers[i], answer, { dtype: 'q8' })),
    );
  const checkSpeech = (answer) =>
    assert.ifError(disagreement(answer, expectedSpeech, { dtype: 'fp32' }));

  test('transformers.js 4 in Chromium, by Vite', async () => {
    const { project, write, plugins } = browserApp;
    write('transformers-4.js', pipelinesEntry(4) + IN_PAGE);
    const settings = { root: project, base: './', logLevel: 'error' };
    await vite.build({ ...settings, plugins: [plugins.vitePlugin()] });
    checkPipelines(await onStridewise('dist/'));
  });

  test('transformers.js 3 in Chromium, by esbuild', async () => {
    const plugins = [browserApp.plugins.esbuildPlugin()];
    checkPipelines(await onStridewise(await bundle('version-3', pipelinesEntry(3), { plugins })));
  });

  test('vad-web in Chromium, by esbuild', async () => {
    const plugins = [browserApp.plugins.esbuildPlugin()];
    checkSpeech(await onStridewise(await bundle('speech-finder', VAD_ENTRY, { plugins })));
  });

  describe('in Node', () => {
    before(() => {
      const { project, write } = nodeApp;
      write(
        'stridewise-ort.tgz',
        readFileSync(join(project, 'node_modules/stridewise/dist/stridewise-ort.tgz')),
      );
      const { dependencies } = readJson(project, 'package.json');
      for (const folder of [VAD, ...Object.values(TRANSFORMERS)]) {
        const { name, version } = readJson(peers, folder, 'package.json');
        dependencies[folder] = `npm:${name}@${version}`;
      }
      const overrides = { sharp: readJson(peers, 'sharp/package.json').version };
      for (const name of RUNTIMES) {
        dependencies[name] = 'file:stridewise-ort.tgz';
        overrides[name] = `$${name}`;
      }
      write('package.json', JSON.stringify({ type: 'module', dependencies, overrides }));
      const quietly = ['--prefer-offline', '--ignore-scripts', '--no-audit', '--no-fund'];
      runIn(project, 'npm', ['install', ...quietly]);
    });

    /** Also gives what is left on the heap. */
    function inNode(entry, given) {
      const source = `${entry}
        import { readFileSync } from 'node:fs';
        import { memory } from 'stridewise';
        const speech = new Float32Array(new Uint8Array(readFileSync('speech')).buffer);
        const result = await main(speech, ${JSON.stringify(given)});
        console.log(JSON.stringify([result, memory().bytes]));`;
      return evaluate(nodeApp.project, source);
    }

    test('no package of ONNX Runtime is installed', () => {
      const { packages } = readJson(nodeApp.project, 'package-lock.json');
      const installed = Object.keys(packages).filter((path) => path.includes('onnxruntime'));
      assert.deepEqual(
        installed.map((path) => packages[path].name),
        RUNTIMES.map(() => 'stridewise-ort'),
      );
    });

    for (const version of [4, 3]) {
      test(`transformers.js ${version}, which frees all that it loads`, () => {
        const tokens = expected.map(({ tokens }) => ({ tokens }));
        const [answers, bytes] = inNode(pipelinesEntry(version), {
          models: hubFolder,
          expected: tokens,
        });
        checkPipelines(answers);
        assert.equal(bytes, 0);
      });
    }
  });
});
