import { buildWasm } from './cmake.js';
import { installPackages } from './packages.js';
import { announce } from './run.js';

/**
 * Does any set-up that is missing, and builds dist/.
 * @param {'release' | 'dev'} [link]
 */
export async function buildPackage(link = 'release') {
  installPackages();
  announce('Building the package');
  const wasmFolder = buildWasm(link);
  // Imported late, because it needs the packages just installed.
  const { bundle, emitTypes } = await import('./bundle.js');
  await bundle(wasmFolder);
  if (link === 'release') emitTypes();
}
