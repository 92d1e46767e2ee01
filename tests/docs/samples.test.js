// Runs each `js` block of each page, with `sw` ready. A block sees what the page's earlier blocks
// declared, `expression; // => value` is checked, and a `js no-run` block is only parsed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runInThisContext } from 'node:vm';
import * as sw from 'stridewise';
import ts from 'typescript';
import { FENCED, pages, read } from './pages.js';

await sw.init();

/** The block as statements of a function, on the same lines. */
function asStatements(path, code) {
  const source = ts.createSourceFile(path, code, ts.ScriptTarget.Latest, true, ts.ScriptKind.JS);
  assert.deepEqual(
    source.parseDiagnostics.map(({ messageText }) => messageText),
    [],
    code,
  );
  const edits = [];
  const replace = (node, text) => edits.unshift([node.getStart(), node.end, text]);
  let checks = 0;
  const visit = (node) => {
    const expected = /^ *\/\/ => (.*)/.exec(code.slice(node.end))?.[1];
    if (ts.isExpressionStatement(node) && expected) {
      replace(node, `check((${node.expression.getText()}), (${expected}));`);
      checks++;
    } else if (ts.isImportDeclaration(node)) {
      const names = node.importClause.getText().replace('* as ', '').replaceAll(' as ', ': ');
      replace(node, `const ${names} = await load(${node.moduleSpecifier.getText()});`);
    } else if (node.kind === ts.SyntaxKind.ExportKeyword) {
      replace(node, '');
    } else {
      ts.forEachChild(node, visit);
    }
  };
  visit(source);
  const statements = edits.reduce(
    (text, [start, end, edit]) => text.slice(0, start) + edit + text.slice(end),
    code,
  );
  return { statements, checks };
}

const lineBreaks = (text) => text.replace(/[^\n]/g, '');

/** One function for the page, in which each block is nested in the last and keeps its lines. */
function compile(path) {
  const page = read(path);
  let [body, depth, end] = ['', 0, 0];
  for (const { 2: kind, 3: code, index } of page.matchAll(FENCED)) {
    if (!/^(js|javascript)\b/.test(kind)) continue;
    assert.match(kind, /^js( no-run)?$/);
    const { statements, checks } = asStatements(path, code);
    if (kind === 'js no-run') continue;
    assert.equal(checks, code.split('// =>').length - 1, `a // => follows no expression:\n${code}`);
    body += `${lineBreaks(page.slice(end, index))}{\n${statements}`;
    end = page.indexOf('\n', index) + 1 + code.length;
    depth++;
  }
  const wrapped = `async (sw, check, load, console) => {${body}${'}'.repeat(depth)}}`;
  return runInThisContext(wrapped, { filename: path });
}

/** Pages print floats short, so a fraction must match to the digits shown, and three at least. */
function roundedLike(actual, expected) {
  if (typeof actual === 'number' && typeof expected === 'number') {
    const digits = /\.(\d+)$/.exec(expected)?.[1].length;
    return digits ? Number(actual.toFixed(Math.max(digits, 3))) : actual;
  }
  return Array.isArray(actual) ? actual.map((x, i) => roundedLike(x, expected?.[i])) : actual;
}

const check = (actual, expected) => assert.deepEqual(roundedLike(actual, expected), expected);

for (const path of pages.filter((page) => /```(js|javascript)\b/.test(read(page)))) {
  test(`the samples of ${path}`, () =>
    compile(path)(sw, check, (name) => import(name), { ...console, log() {} }));
}
