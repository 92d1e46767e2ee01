// Writes dist/, the published package.
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as esbuild from 'esbuild';
import { minifySync } from 'vite';
import { publishedWasm } from '../wasm/publish.js';
import { root, runPackage, ScriptError } from './run.js';

const dist = join(root, 'dist');

/**
 * @param {'node' | 'browser'} platform
 * @param {string} wasmFolder
 * @param {esbuild.BuildOptions} options
 */
function bundleFor(platform, wasmFolder, options) {
  /** @type {Record<string, string>} */
  const modules = {
    '#platform': join(root, `js/platform/${platform}.ts`),
    '#glue': join(wasmFolder, 'stridewise.js'),
  };
  return esbuild.build({
    absWorkingDir: root,
    entryPoints: ['js/index.ts'],
    bundle: true,
    platform,
    target: 'es2022',
    metafile: true,
    plugins: [
      {
        name: 'private-imports',
        setup: (build) =>
          build.onResolve({ filter: /^#/ }, ({ path }) => ({ path: modules[path] })),
      },
    ],
    ...options,
  });
}

/** The command line uses the Node bundle, and holds no second copy of the library. */
function bundleCommand() {
  const library = { path: './node.cjs', external: true };
  return esbuild.build({
    absWorkingDir: root,
    entryPoints: ['js/cli/main.ts'],
    outfile: 'dist/cli.cjs',
    bundle: true,
    platform: 'node',
    target: 'es2022',
    plugins: [
      {
        name: 'library',
        setup: (build) => build.onResolve({ filter: /^\.\.\/index\.js$/ }, () => library),
      },
    ],
  });
}

/**
 * Bundles the TypeScript with the glue, once for browsers and once for Node.
 * @param {string} wasmFolder
 */
export async function bundle(wasmFolder) {
  const [browser] = await Promise.all([
    bundleFor('browser', wasmFolder, { format: 'esm', outfile: 'dist/browser.js' }),
    bundleFor('node', wasmFolder, {
      format: 'cjs',
      outfile: 'dist/node.cjs',
      // The glue reads its own URL only to find the wasm file, which init() hands to it.
      define: { 'import.meta.url': '""' },
    }),
    bundleCommand(),
  ]);
  const { exports: names = [], inputs } = browser.metafile?.outputs['dist/browser.js'] ?? {};
  // For scripts/size.js.
  writeFileSync(join(wasmFolder, 'browser-inputs.json'), JSON.stringify(inputs));
  // `import` goes through the CommonJS file, so that a process has one heap and one Tensor class.
  writeFileSync(
    join(dist, 'node.js'),
    `import { createRequire } from 'node:module';\n` +
      `const require = createRequire(import.meta.url);\n` +
      `export const { ${names.join(', ')} } = require('./node.cjs');\n`,
  );
  const linked = readFileSync(join(wasmFolder, 'stridewise.wasm'));
  writeFileSync(join(dist, 'stridewise.wasm'), publishedWasm(linked));
}

/**
 * Classes keep their names, which a console shows; public functions are given theirs at run time.
 * Vite's minifier gives a smaller file than esbuild's.
 */
export function minifyBrowserBundle() {
  const path = join(dist, 'browser.js');
  const keepNames = { function: false, class: true };
  const { code, errors } = minifySync(path, readFileSync(path, 'utf8'), {
    module: true,
    compress: { target: 'es2022', keepNames },
    mangle: { keepNames },
  });
  if (errors.length > 0) throw new ScriptError(errors.map(({ message }) => message).join('\n'));
  // Bundlers document only a quoted string in `new URL(..., import.meta.url)`.
  writeFileSync(path, code.replace(/`((\.\/)?stridewise\.wasm)`/g, '"$1"'));
}

/** Writes the declarations once, as CommonJS, which both `import` and `require` can use. */
export function emitTypes() {
  const types = join(dist, 'types');
  const sources = readdirSync(join(root, 'js'), { recursive: true, encoding: 'utf8' });
  const emitted = statSync(join(types, 'package.json'), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (['.', ...sources].every((name) => statSync(join(root, 'js', name)).mtimeMs < emitted)) return;

  rmSync(types, { recursive: true, force: true });
  runPackage('tsc', ['--project', 'js', '--noEmit', 'false', '--outDir', types]);
  // Symbol.dispose is in no standard library yet that a user's settings are sure to include.
  const entry = join(types, 'index.d.ts');
  writeFileSync(entry, `/// <reference lib="esnext.disposable" />\n${readFileSync(entry, 'utf8')}`);
  writeFileSync(join(dist, 'index.d.ts'), `export * from './types/index.js';\n`);
  writeFileSync(join(types, 'package.json'), '{ "type": "commonjs" }\n');
}
