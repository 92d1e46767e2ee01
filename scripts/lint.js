// Usage: node scripts/lint.js [--fix] [--no-tidy] [files or folders]
// Needs no build. --fix applies the formatters and ESLint's fixes; --no-tidy skips the slow check.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { generateSources } from './generate/index.js';
import { crowdedFolders, cycles, layerViolations } from './lib/layers.js';
import { installPackages } from './lib/packages.js';
import { announce, main, root, run, runPackage, ScriptError } from './lib/run.js';
import { tidy } from './lib/tidy.js';
import { toolchain } from './lib/toolchain.js';

const { values, positionals } = parseArgs({
  options: { fix: { type: 'boolean' }, 'no-tidy': { type: 'boolean' } },
  allowPositionals: true,
});

/**
 * The files under these paths that git does not ignore, relative to the checkout.
 * @param {string[]} paths
 */
function listFiles(paths) {
  const args = ['ls-files', '-z', '--full-name', '--cached', '--others', '--exclude-standard'];
  return execFileSync('git', [...args, '--', ...paths], { encoding: 'utf8' })
    .split('\0')
    .filter((file) => file && existsSync(join(root, file)));
}

/** @param {string[]} files */
function checkLayers(files) {
  const read = (/** @type {string} */ file) => readFileSync(join(root, file), 'utf8');
  const tops = [...new Set(files.map((file) => join(root, file.split('/')[0])))];
  const all = listFiles(tops);
  const found = [
    ...files.flatMap((file) => layerViolations(file, read(file))),
    ...cycles(new Map(all.map((file) => [file, read(file)]))),
    ...crowdedFolders(all),
  ];
  if (found.length > 0) throw new ScriptError(found.join('\n'));
}

/**
 * Checks each TypeScript project that holds one of the files.
 * @param {string[]} files
 */
function checkTypes(files) {
  const projects = listFiles([root])
    .filter((file) => /^[^/]+\/tsconfig\.json$/.test(file))
    .filter((project) => files.some((file) => file.startsWith(`${dirname(project)}/`)));
  for (const project of projects) runPackage('tsc', ['--project', project]);
}

/** @param {string[]} files */
function formatCpp(files) {
  const mode = values.fix ? ['-i'] : ['--dry-run', '--Werror'];
  run('clang-format', [...mode, ...files], { env: toolchain() });
}

/** @param {string[]} files */
function formatScripts(files) {
  runPackage('prettier', [values.fix ? '--write' : '--check', '--log-level=warn', ...files]);
}

/** @param {string[]} files */
function lintScripts(files) {
  runPackage('eslint', ['--max-warnings=0', ...(values.fix ? ['--fix'] : []), ...files]);
}

/** @type {[string, RegExp, (files: string[]) => void | Promise<void>][]} */
const CHECKS = [
  ['clang-format', /\.(cpp|h)$/, formatCpp],
  ['layers', /^(src|js)\/.*\.(cpp|h|ts)$/, checkLayers],
  ['ESLint', /\.[cm]?[jt]s$/, lintScripts],
  ['Prettier', /\.([cm]?[jt]s|json|css|html)$/, formatScripts],
  ['tsc', /\.[cm]?[jt]s$/, checkTypes],
  ['clang-tidy', /\.cpp$/, tidy],
];

await main(async () => {
  installPackages();
  generateSources();
  installPackages('web/transformers');
  const files = listFiles(positionals.length > 0 ? positionals : [root]);
  if (files.length === 0) throw new ScriptError(`No files match ${positionals.join(' ')}`);
  const failed = [];
  for (const [name, pattern, check] of CHECKS) {
    const chosen = files.filter((file) => pattern.test(file));
    if (chosen.length === 0 || (check === tidy && values['no-tidy'])) continue;
    announce(name);
    try {
      await check(chosen);
    } catch (error) {
      if (!(error instanceof ScriptError)) throw error;
      console.error(error.message);
      failed.push(name);
    }
  }
  if (failed.length > 0) throw new ScriptError(`\nFailed: ${failed.join(', ')}`);
});
