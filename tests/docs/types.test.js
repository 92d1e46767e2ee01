// Type-checks each `js` block of each page, and the uses that tests/package compiles, under `strict`
// against the published declarations.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import ts from 'typescript';
import { root } from '../../scripts/lib/run.js';
import { skipWithoutPeers } from '../support/peers.js';
import { FENCED, pages, read } from './pages.js';

/** A `no-run` block is an excerpt: it may name what it never declares, and other people's packages. */
const EXCERPT_ERRORS = [2304, 2307, 2552, 2882, 18004];

const IMPORT = "import * as sw from 'stridewise';";
const blank = (text) => text.replace(/[^\n]/g, '');

/** A file for the blocks that run, each nested in the last, and one for each other. Lines stay put. */
function filesOf(path) {
  const page = read(path);
  const files = [];
  let [body, depth, end] = ['', 0, 0];
  for (const { 2: kind, 3: code, index } of page.matchAll(FENCED)) {
    const own = code.replace(IMPORT, '');
    if (kind === 'js no-run') {
      files.push([`${path}.${index}.no-run.js`, `${IMPORT}${blank(page.slice(0, index))}\n${own}`]);
    } else if (kind === 'js') {
      const statements = own
        .replace(/^export /gm, '')
        .replace(/^import (?:\* as )?(.*) from (.*);/gm, 'const $1 = await import($2);');
      body += `${blank(page.slice(end, index))}{\n${statements}`;
      end = page.indexOf('\n', index) + 1 + code.length;
      depth++;
    }
  }
  return [...files, [`${path}.js`, `${IMPORT}${body}${'}'.repeat(depth)}`]];
}

const FEEDING = `${IMPORT}
  import type { InferenceSession } from 'onnxruntime-common';
  export const feed = (session: InferenceSession, x: sw.Tensor) =>
    session.run({ x: x.toObject(), ids: sw.tensor([1n]).toObject(), half: x.astype('float16').toObject() });`;

const files = new Map(
  [
    ...pages.flatMap(filesOf),
    ['tests/package/types/use.ts', read('tests/package/types/use.ts')],
    ['tests/peers/feeding.ts', FEEDING],
  ].map(([path, text]) => [join(root, path), text]),
);

const project = join(root, 'js');
const { options } = ts.parseJsonConfigFileContent(
  JSON.parse(read('js/tsconfig.json')),
  ts.sys,
  project,
);
Object.assign(options, { allowJs: true, checkJs: true, declaration: false, rootDir: root });
options.paths = {
  stridewise: ['../dist/index.d.ts'],
  'stridewise/ort': ['../dist/ort.d.ts'],
};
const host = ts.createCompilerHost(options);
const { readFile } = host;
host.readFile = (path) => files.get(path) ?? readFile(path);
const program = ts.createProgram([...files.keys()], options, host);

function errorsIn(prefix) {
  const paths = [...files.keys()].filter((path) => path.startsWith(join(root, prefix)));
  assert.ok(paths.length > 0);
  return paths.flatMap((path) =>
    program
      .getSemanticDiagnostics(program.getSourceFile(path))
      .filter(({ code }) => !(path.includes('no-run') && EXCERPT_ERRORS.includes(code)))
      .map((error) => ts.formatDiagnostic(error, host).slice(0, 400)),
  );
}

for (const path of pages) {
  test(`the samples of ${path} type-check`, () => assert.deepEqual(errorsIn(path), []));
}

test('results have the types of their dtypes', () =>
  assert.deepEqual(errorsIn('tests/package'), []));

test("toObject gives a feed of onnxruntime-web's type", { skip: skipWithoutPeers() }, () =>
  assert.deepEqual(errorsIn('tests/peers'), []),
);
