// Writes the files of `stridewise/ort` into dist/. Each imports the library's own bundle, so that a
// program has one heap, and a page that does not import them downloads none of them.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as esbuild from 'esbuild';
import { root, run } from './run.js';

/**
 * @param {string} entry under js/ort
 * @param {string} name under dist/: a `.cjs` file is for Node, and any other for browsers
 */
function bundleEntry(entry, name) {
  const forNode = name.endsWith('.cjs');
  const library = { path: forNode ? './node.cjs' : './browser.js', external: true };
  return esbuild.build({
    absWorkingDir: root,
    entryPoints: [`js/ort/${entry}`],
    outfile: `dist/${name}`,
    bundle: true,
    target: 'es2022',
    // Only the proxy reads its own URL, and only in a page.
    ...(forNode ? { platform: 'node', define: { 'import.meta.url': '""' } } : { format: 'esm' }),
    plugins: [
      {
        name: 'library',
        setup: (build) => build.onResolve({ filter: /^(\.\.\/)+index\.js$/ }, () => library),
      },
    ],
  });
}

/** Packed, so that it is a package of its own and not a folder of this one. */
function packOverride() {
  const dist = join(root, 'dist');
  const { name, version } = JSON.parse(readFileSync(join(root, 'override/package.json'), 'utf8'));
  // A build inside `npm pack --dry-run` inherits that option.
  const options = ['--dry-run=false', '--pack-destination', dist];
  run('npm', ['pack', './override', ...options], { stdio: 'pipe' });
  renameSync(join(dist, `${name}-${version}.tgz`), join(dist, `${name}.tgz`));
}

export async function bundleOrt() {
  packOverride();
  await Promise.all([
    bundleEntry('index.ts', 'ort.js'),
    bundleEntry('index.ts', 'ort.cjs'),
    bundleEntry('proxy/worker.ts', 'ort-worker.js'),
    bundleEntry('bundlers/index.ts', 'ort-plugins.cjs'),
  ]);
  const files = {
    // `import` goes through the CommonJS file, so that a process has one Tensor class.
    'ort-node.js':
      `import ort from './ort.cjs';\n` +
      `export const { env, InferenceSession, Tensor } = ort;\n` +
      `export default ort.default;\n`,
    // Seen from a module, the default export of CommonJS declarations is all of them.
    'ort.d.ts':
      `import * as ort from './types/ort/index.js';\n` +
      `export * from './types/ort/index.js';\n` +
      `declare const all: Pick<typeof ort, 'env' | 'InferenceSession' | 'Tensor'>;\n` +
      `export default all;\n`,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(root, 'dist', name), text);
}
