import assert from 'node:assert/strict';
import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { publint } from 'publint';
import { root } from '../../scripts/lib/run.js';
import { linksOf } from '../docs/pages.js';
import { JOB_RESULT } from './app/job.js';
import { evaluate, installTarball, runIn } from './install.js';

const { project, tarball, files } = installTarball();
const PRELUDE = `
  import { createRequire } from 'node:module';
  import { job } from './job.js';
  const require = createRequire(process.cwd() + '/');
  const print = (value) => console.log(JSON.stringify(value));`;
const inProject = (source, flags) => evaluate(project, PRELUDE + source, flags);

test('the tarball has no dependency and no source, and passes publint', async () => {
  const { packages } = JSON.parse(readFileSync(join(project, 'package-lock.json')));
  assert.deepEqual(Object.keys(packages), ['', 'node_modules/stridewise']);
  assert.deepEqual(
    files.filter((file) => /^(src|js|build|tests)\//.test(file)),
    [],
  );
  const pack = { tarball: new Uint8Array(readFileSync(tarball)).buffer };
  assert.deepEqual((await publint({ pack, level: 'warning', strict: true })).messages, []);
});

test('the links of the installed README and manual lead to installed files', () => {
  assert.ok(files.includes('CHANGELOG.md') && files.includes('docs/api.md'));
  const installed = join(project, 'node_modules/stridewise');
  for (const page of files.filter((file) => file.endsWith('.md'))) {
    const leadsNowhere = (link) => !existsSync(join(installed, dirname(page), link.split('#')[0]));
    assert.deepEqual(linksOf(page).filter(leadsNowhere), [], page);
  }
});

test('import runs the core operators', () => {
  assert.deepEqual(inProject(`print(await job(await import('stridewise')))`), JOB_RESULT);
});

test('require runs them, and adds no global and no process listener', () => {
  const [result, before, after] = inProject(`
    const snapshot = () => [
      Reflect.ownKeys(globalThis).map(String),
      process.eventNames().map((name) => String(name) + process.listenerCount(name)),
    ];
    const before = snapshot();
    print([await job(require('stridewise')), before, snapshot()]);`);
  assert.deepEqual(result, JOB_RESULT);
  assert.deepEqual(after, before);
});

test('import and require give the same exports, on one heap', () => {
  const [imported, required, sum] = inProject(`
    const esm = await import('stridewise');
    const cjs = require('stridewise');
    await esm.init();
    const same = Object.keys(esm).filter((name) => esm[name] === cjs[name]);
    print([same, Object.keys(cjs).sort(), esm.sum(cjs.tensor([1, 2])).item()]);`);
  assert.deepEqual(imported, required);
  assert.equal(sum, 3);
});

test('a worker thread has its own instance', () => {
  writeFileSync(
    join(project, 'thread.js'),
    `import { parentPort } from 'node:worker_threads';
     import * as sw from 'stridewise';
     import { job } from './job.js';
     parentPort.postMessage(await job(sw));`,
  );
  const source = `new (require('node:worker_threads').Worker)('./thread.js', { execArgv: [] }).on('message', print);`;
  assert.deepEqual(inProject(source), JOB_RESULT);
});

const WITHOUT_DOM = [
  '--lib',
  'es2022',
  '--types',
  'node',
  '--typeRoots',
  join(root, 'node_modules/@types'),
];

for (const [setting, names, options] of [
  ['import and require', ['use.mts', 'use.cts'], ['--module', 'node16', ...WITHOUT_DOM]],
  ['a bundler', ['use.ts'], ['--module', 'preserve']],
]) {
  test(`the types check for ${setting}`, () => {
    for (const name of names) {
      copyFileSync(join(root, 'tests/package/types/use.ts'), join(project, name));
    }
    const tsc = join(root, 'node_modules/.bin/tsc');
    const strict = ['--noEmit', '--strict', '--target', 'es2022'];
    assert.equal(runIn(project, tsc, [...strict, ...options, ...names]), '');
  });
}
