import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { announce, root, run } from './run.js';

/**
 * @param {string} lockFile
 * @returns {Record<string, { version: string, optional?: boolean }>}
 */
function packagesIn(lockFile) {
  return existsSync(lockFile) ? JSON.parse(readFileSync(lockFile, 'utf8')).packages : {};
}

/**
 * Installs a folder's npm packages, unless it already has those of its lock file.
 * @param {string} [folder] relative to the checkout
 */
export function installPackages(folder = '.') {
  // A linked node_modules is someone else's to manage.
  if (lstatSync(join(root, 'node_modules'), { throwIfNoEntry: false })?.isSymbolicLink()) return;

  const cwd = join(root, folder);
  const installed = packagesIn(join(cwd, 'node_modules/.package-lock.json'));
  const upToDate = Object.entries(packagesIn(join(cwd, 'package-lock.json'))).every(
    ([path, { version, optional }]) => !path || optional || installed[path]?.version === version,
  );
  if (upToDate) return;
  announce(`Installing the npm packages of ${join(folder, 'package.json')}`);
  run('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd });
}
