import { generateSources } from '../generate/index.js';
import { buildWasm } from './cmake.js';
import { installPackages } from './packages.js';
import { announce } from './run.js';

/**
 * Does any set-up that is missing, and builds dist/.
 * @param {'release' | 'dev'} [kind]
 */
export async function buildPackage(kind = 'release') {
  installPackages();
  announce('Building the package');
  generateSources();
  const wasmFolder = buildWasm(kind);
  // Imported late, because it needs the packages just installed.
  const { bundle, emitTypes, minifyBrowserBundle } = await import('./bundle.js');
  const { bundleOrt } = await import('./bundle-ort.js');
  await bundle(wasmFolder);
  await bundleOrt();
  if (kind === 'dev') return;
  minifyBrowserBundle();
  emitTypes();
}
