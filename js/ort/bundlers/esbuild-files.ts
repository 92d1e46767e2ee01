// esbuild does not follow `new URL('./file', import.meta.url)`, so each such expression in the
// package's browser files becomes the import of a file to emit.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { PluginBuild } from 'esbuild';

/** @internal */
export type EsbuildBuild = PluginBuild;

const NAMESPACE = 'stridewise-file';
const WORKER = 'ort-worker.js';
const FILE_URL = /new URL\(\s*["'`](?:\.\/)?([\w.-]+)["'`],\s*import\.meta\.url\s*\)/g;

/** This code is in dist/ too. */
const read = (name: string): Buffer => readFileSync(join(__dirname, name));

/** Rewrites one of the files in dist/ as it is loaded. */
function rewrite(build: EsbuildBuild, name: string, edit: (source: string) => string): void {
  const path = join(__dirname, name);
  const filter = new RegExp(`^${path.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}$`);
  build.onLoad({ filter, namespace: 'file' }, () => ({ contents: edit(String(read(name))) }));
}

/** The worker as one file. The emitted names of the files that it needs come in its URL's query. */
async function bundleWorker({ esbuild, initialOptions }: EsbuildBuild): Promise<Uint8Array> {
  const fromQuery = (source: string): string =>
    source.replace(FILE_URL, 'new URL(new URL(import.meta.url).searchParams.get("$1"))');
  const { outputFiles } = await esbuild.build({
    entryPoints: [join(__dirname, WORKER)],
    bundle: true,
    format: 'esm',
    write: false,
    minify: initialOptions.minify ?? false,
    plugins: [{ name: NAMESPACE, setup: (build) => rewrite(build, 'browser.js', fromQuery) }],
  });
  return outputFiles[0].contents;
}

/** @internal */
export function followFiles(build: EsbuildBuild): void {
  const files = Array.from(String(read('browser.js')).matchAll(FILE_URL), ([, name]) => name);
  const urlOf = (name: string): string => {
    const url = `new URL(require("${NAMESPACE}:${name}"), stridewiseUrl)`;
    if (name !== WORKER) return url;
    const query = files.map((file) => `"${file}": ${urlOf(file)}`).join();
    return `Object.assign(${url}, { search: new URLSearchParams({ ${query} }) })`;
  };
  // Only a module has `import.meta`.
  const ownUrl =
    build.initialOptions.format === 'esm'
      ? 'import.meta.url'
      : 'globalThis.document?.currentScript?.src || globalThis.location?.href';
  const withImports = (source: string): string =>
    `const stridewiseUrl = ${ownUrl};` +
    source
      .replace(FILE_URL, (_, name: string) => urlOf(name))
      .replaceAll('import.meta.url', 'stridewiseUrl');
  for (const name of ['browser.js', 'ort.js']) rewrite(build, name, withImports);

  build.onResolve({ filter: new RegExp(`^${NAMESPACE}:`) }, ({ path }) => ({
    path: path.slice(NAMESPACE.length + 1),
    namespace: NAMESPACE,
  }));
  build.onLoad({ filter: /./, namespace: NAMESPACE }, async ({ path }) => ({
    contents: path === WORKER ? await bundleWorker(build) : read(path),
    loader: 'file',
  }));
}
