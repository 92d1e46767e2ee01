// Sets up, builds, and runs the native tests and every tests/**/*.test.js. With --variants, runs only
// the tests that compute, on each form of the wasm file.
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { buildNativeTests } from './lib/cmake.js';
import { buildPackage } from './lib/package-build.js';
import { installPackages } from './lib/packages.js';
import { announce, main, root, run, ScriptError } from './lib/run.js';
import { VARIANTS } from './lib/variants.js';

/**
 * @param {string} folder
 * @returns {string[]}
 */
function findTests(folder) {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return entry.name === 'node_modules' ? [] : findTests(path);
    return path.endsWith('.test.js') ? [path] : [];
  });
}

function installPeers() {
  try {
    installPackages('tests/peers');
  } catch (error) {
    if (!(error instanceof ScriptError)) throw error;
    console.error(`${error.message}; going on without the packages of the interop tests`);
  }
}

/** @type {(folders: string[], flags?: string[]) => void} */
function runTests(folders, flags = []) {
  const options = ['--test-reporter=spec', `--test-concurrency=${availableParallelism()}`];
  run(process.execPath, [...flags, '--test', ...options, ...folders.flatMap(findTests)]);
}

await main(async () => {
  await buildPackage();
  // Now, so that the demo's tests do not all install it at once.
  installPackages('web/transformers');
  installPeers();
  if (process.argv.includes('--variants')) {
    for (const [name, flags] of Object.entries(VARIANTS)) {
      announce(`JavaScript tests: ${name}`);
      runTests(['tests/js', 'tests/numpy'], flags);
    }
    return;
  }
  announce('Native tests');
  run(buildNativeTests('native'), []);
  announce('JavaScript tests');
  runTests(['tests']);
});
