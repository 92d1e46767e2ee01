import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as sw from 'stridewise';
import { apiReference } from './api-reference.js';
import { root } from './run.js';

/** @param {string} path */
const read = (path) => readFileSync(join(root, path), 'utf8');

async function operatorTable() {
  await sw.init();
  const operators = sw.onnxOperators();
  const names = Object.keys(operators).sort();
  const opsets = [...new Set(Object.values(operators))].sort((a, b) => a - b);
  const rows = opsets.map(
    (opset) => `| ${opset} | ${names.filter((name) => operators[name] === opset).join(', ')} |\n`,
  );
  return `| From opset | Operators |\n|---|---|\n${rows.join('')}`;
}

/**
 * The page, with what lies between each `<!-- name argument -->` and `<!-- /name -->` written anew.
 * @param {string} path
 * @param {string} name
 * @param {(argument: string) => string} write
 * @returns {[string, string]}
 */
function filled(path, name, write) {
  const region = new RegExp(`(<!-- ${name} (.*?) ?-->\\n)[^]*?(?=<!-- /${name} -->)`, 'g');
  const page = read(path);
  if (!region.test(page)) throw new Error(`${path} has no <!-- ${name} --> to fill`);
  return [path, page.replace(region, (_, opening, argument) => opening + write(argument))];
}

/**
 * The page, with the number between each `<!-- count name -->` and `<!-- /count -->` written anew.
 * @param {[string, string]} entry
 * @returns {[string, string]}
 */
function counted([path, page]) {
  /** @type {Record<string, number>} */
  const counts = {
    operators: Object.keys(sw.onnxOperators()).length,
    functions: Object.keys(sw).filter((name) => /^[a-z]/.test(name)).length,
  };
  const region = /(?<=<!-- count (\w+) -->)\d*(?=<!-- \/count -->)/g;
  return [path, page.replace(region, (_, name) => String(counts[name]))];
}

/** The path of each page that has generated parts, and what it should hold. */
export async function generatedPages() {
  const operators = await operatorTable();
  /** @type {[string, string][]} */
  const pages = [
    ['README.md', read('README.md')],
    filled('docs/api.md', 'reference', apiReference),
    filled('docs/onnx.md', 'operators', () => operators),
    filled('docs/recipes.md', 'file', (path) => `\`\`\`js\n${read(path)}\`\`\`\n`),
  ];
  return pages.map(counted);
}
