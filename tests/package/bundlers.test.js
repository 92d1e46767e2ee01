import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { promisify } from 'node:util';
import * as vite from 'vite';
import webpack from 'webpack';
import { launchChromium, skipWithoutChromium } from '../support/browser.js';
import { serve } from '../support/server.js';
import { JOB_RESULT } from './app/job.js';
import { installTarball } from './install.js';
import { readReport } from './page.js';

const base = '/sub/path/';
const { project } = installTarball();

test('the browser bundle imports nothing and evaluates no text', () => {
  const source = readFileSync(join(project, 'node_modules/stridewise/dist/browser.js'), 'utf8');
  const forbidden = /\bimport\s*[("'{*]|\brequire\(|["']node:|\beval\(|new Function/;
  assert.equal(source.match(forbidden)?.[0], undefined);
});

describe(
  'a page and a worker, bundled with no configuration',
  { skip: skipWithoutChromium() },
  () => {
    let browser;
    before(async () => (browser = await launchChromium()));
    after(() => browser.close());

    const expectJob = async (url) =>
      assert.deepEqual(await readReport(browser, url), [JOB_RESULT, JOB_RESULT]);

    async function expectJobIn(t, folder) {
      const server = await serve(folder, { base });
      t.after(server.close);
      await expectJob(server.url);
    }

    /** Vite's settings, with a logger that fails the test on any warning. */
    function viteSettings(t) {
      const warnings = [];
      const keep = (message) => warnings.push(message);
      t.after(() => assert.deepEqual(warnings, []));
      const customLogger = { ...vite.createLogger('error'), warn: keep, warnOnce: keep };
      return { root: project, base, logLevel: 'warn', customLogger };
    }

    test('Vite, development', async (t) => {
      const address = { host: '127.0.0.1', port: 0 };
      const server = await vite.createServer({ ...viteSettings(t), server: address });
      try {
        await server.listen();
        await expectJob(server.resolvedUrls.local[0]);
      } finally {
        await server.close();
      }
    });

    test('Vite, production', async (t) => {
      await vite.build(viteSettings(t));
      await expectJobIn(t, join(project, 'dist'));
    });

    for (const mode of ['development', 'production']) {
      test(`webpack, ${mode}`, async (t) => {
        const path = join(project, `webpack-${mode}`);
        const stats = await promisify(webpack)({
          mode,
          context: project,
          entry: { bundled: './bundled.js' },
          output: { path },
        });
        const { errors, warnings } = stats.toJson('errors-warnings');
        // webpack advises against any file over 244 KiB.
        const faults = [...errors, ...warnings].filter(
          ({ message }) => !/size|performance/.test(message),
        );
        assert.deepEqual(faults, []);
        const html = readFileSync(join(project, 'index.html'), 'utf8');
        writeFileSync(join(path, 'index.html'), html.replace(' type="module"', ''));
        await expectJobIn(t, path);
      });
    }
  },
);
