// The one-line swap for each tool, on the packed tarball. Each page also starts the proxy's worker.
import assert from 'node:assert/strict';
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { promisify } from 'node:util';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import webpack from 'webpack';
import { root } from '../../scripts/lib/run.js';
import { evaluate, runIn } from '../package/install.js';
import { readReport } from '../package/page.js';
import { launchChromium, skipWithoutChromium } from '../support/browser.js';
import { serve } from '../support/server.js';
import { gather } from './models.js';
import { createApp, importMap, moduleScript, pageOf } from './project.js';

const base = '/sub/path/';
const { project, write, plugins } = createApp();
const dist = join(project, 'node_modules/stridewise/dist');
write('index.html', pageOf(moduleScript('./sessions.js')));
write('gather.onnx', gather);

test("the library's own bundle holds none of it", () => {
  assert.doesNotMatch(readFileSync(join(dist, 'browser.js'), 'utf8'), /InferenceSession/);
});

test('import and require give one Tensor class, under every subpath', () => {
  const source = `
    import { createRequire } from 'node:module';
    import { vitePlugin } from 'stridewise/ort/plugins';
    const require = createRequire(process.cwd() + '/');
    const classes = new Set();
    for (const path of ['', '/wasm', '/webgpu', '/webgl', '/all']) {
      for (const ort of [await import('stridewise/ort' + path), require('stridewise/ort' + path)]) {
        classes.add(ort.Tensor).add(ort.default.Tensor);
      }
    }
    console.log(JSON.stringify([[...classes].map(({ name }) => name), vitePlugin().name]));`;
  assert.deepEqual(evaluate(project, source), [['Tensor'], 'stridewise']);
});

for (const [setting, names, module] of [
  ['import and require', ['usage.mts', 'usage.cts'], 'node16'],
  ['a bundler', ['usage.ts'], 'preserve'],
]) {
  test(`onnxruntime-web's usage type-checks for ${setting}`, () => {
    for (const name of names) copyFileSync(join(root, 'tests/ort/usage.ts'), join(project, name));
    const options = ['--noEmit', '--strict', '--target', 'es2022', '--module', module];
    assert.equal(runIn(project, join(root, 'node_modules/.bin/tsc'), [...options, ...names]), '');
  });
}

describe('a page that is written for onnxruntime-web', { skip: skipWithoutChromium() }, () => {
  let browser;
  before(async () => (browser = await launchChromium()));
  after(() => browser.close());

  const expectReport = async (url) =>
    assert.deepEqual(await readReport(browser, url), {
      inWorker: [7, 5],
      inPage: [7, 5],
      heapIsUntouched: true,
      heapIsShared: true,
      oneClass: true,
    });

  /** Serves `html`, or else the folder's own page. */
  async function expectReportIn(t, folder, html) {
    const routes = { [`${base}gather.onnx`]: (_, response) => response.end(gather) };
    if (html) routes[base] = (_, response) => response.end(html);
    const server = await serve(folder, { base, routes });
    t.after(server.close);
    await expectReport(server.url);
  }

  const viteSettings = { root: project, base, logLevel: 'warn', plugins: [plugins.vitePlugin()] };

  test('Vite, development', async (t) => {
    const address = { host: '127.0.0.1', port: 0 };
    const server = await vite.createServer({ ...viteSettings, server: address });
    t.after(() => server.close());
    await server.listen();
    await expectReport(server.resolvedUrls.local[0]);
  });

  test('Vite, production', async (t) => {
    await vite.build(viteSettings);
    await expectReportIn(t, join(project, 'dist'));
  });

  for (const [mode, swap] of [
    ['production', { plugins: [plugins.webpackPlugin()] }],
    ['development', { resolve: { alias: plugins.alias } }],
  ]) {
    test(`webpack, ${mode}`, async (t) => {
      const path = join(project, `webpack-${mode}`);
      const settings = { mode, context: project, entry: './sessions.js', performance: false };
      const stats = await promisify(webpack)({ ...settings, output: { path }, ...swap });
      const { errors, warnings } = stats.toJson('errors-warnings');
      assert.deepEqual([...errors, ...warnings], []);
      await expectReportIn(t, path, pageOf('<script src="main.js"></script>'));
    });
  }

  for (const [format, script] of [
    ['esm', moduleScript('js/main.js')],
    ['iife', '<script src="js/main.js"></script>'],
  ]) {
    test(`esbuild, ${format}`, async (t) => {
      const outdir = join(project, `esbuild-${format}`);
      const { warnings } = await esbuild.build({
        absWorkingDir: project,
        entryPoints: { 'js/main': './sessions.js' },
        assetNames: '[ext]/[name]-[hash]',
        bundle: true,
        minify: format === 'iife',
        format,
        outdir,
        plugins: [plugins.esbuildPlugin()],
      });
      assert.deepEqual(warnings, []);
      await expectReportIn(t, outdir, pageOf(script));
    });
  }

  test('no bundler, with the package on another origin', async (t) => {
    const cdn = await serve(dist, { headers: { 'access-control-allow-origin': '*' } });
    t.after(cdn.close);
    const ort = `${cdn.url}ort.js`;
    const map = importMap({
      stridewise: `${cdn.url}browser.js`,
      'onnxruntime-web': ort,
      'onnxruntime-web/webgpu': ort,
      'onnxruntime-common': ort,
    });
    await expectReportIn(t, project, pageOf(moduleScript('sessions.js'), map));
  });
});
