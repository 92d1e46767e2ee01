import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as sw from 'stridewise';
import { apiReference } from './api-reference.js';
import { QUOTED_FACT, readFacts } from './facts.js';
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
 * The page, with its facts and the tarball's name written anew.
 * @param {string} page
 * @param {Record<string, string | undefined>} facts one that is undefined stays as it is
 */
function withFacts(page, facts) {
  return page
    .replace(/(?<=stridewise-)[\d.]+(?=\.tgz)/g, String(facts.version))
    .replace(QUOTED_FACT, (old, name) => {
      if (!(name in facts)) throw new Error(`There is no fact named ${name}`);
      return facts[name] ?? old;
    });
}

/**
 * The path of each page, and what it should hold.
 * @param {string} [download] the download's size, if it is to be rewritten
 */
export async function generatedPages(download) {
  const operators = await operatorTable();
  const manual = readdirSync(join(root, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`);
  /** @type {[string, string][]} */
  const pages = [
    ...['README.md', ...manual].map((path) => /** @type {[string, string]} */ ([path, read(path)])),
    filled('docs/api.md', 'reference', apiReference),
    filled('docs/onnx.md', 'operators', () => operators),
    filled('docs/recipes.md', 'file', (path) => `\`\`\`js\n${read(path)}\`\`\`\n`),
  ];
  const facts = { ...readFacts(), download };
  return [...new Map(pages)].map(([path, page]) => [path, withFacts(page, facts)]);
}
