// `stridewise/ort/plugins`: swaps ONNX Runtime's packages for `stridewise/ort` in a bundle. The
// types are only the parts that are used, so that they need no bundler installed.

import { followFiles, type EsbuildBuild } from './esbuild-files.js';

const NAME = 'stridewise';
const TARGET = 'stridewise/ort';

/** For any bundler whose aliases keep a subpath: each `stridewise/ort/…` is `stridewise/ort`. */
export const alias: Readonly<Record<string, string>> = {
  'onnxruntime-web': TARGET,
  'onnxruntime-common': TARGET,
  'onnxruntime-node': TARGET,
};

/** For Vite's `plugins`. It also applies to workers, and to dependencies in development. */
export function vitePlugin(): { name: string; config(): { resolve: { alias: typeof alias } } } {
  return { name: NAME, config: () => ({ resolve: { alias } }) };
}

interface WebpackCompiler {
  options: { resolve: { alias?: object | false } };
}

/** For webpack's `plugins`. */
export function webpackPlugin(): { apply(compiler: WebpackCompiler): void } {
  return {
    apply({ options: { resolve } }) {
      const given = resolve.alias;
      resolve.alias = Array.isArray(given)
        ? [...Object.entries(alias).map(([name, alias]) => ({ name, alias })), ...given]
        : { ...given, ...alias };
    },
  };
}

/** For esbuild's `plugins`. It also emits the wasm files and the worker, which esbuild would not. */
export function esbuildPlugin(): { name: string; setup(build: object): void } {
  const filter = new RegExp(`^(${Object.keys(alias).join('|')})(/|$)`);
  return {
    name: NAME,
    setup(given) {
      const build = given as EsbuildBuild;
      const resolveDir = build.initialOptions.absWorkingDir ?? process.cwd();
      build.onResolve({ filter }, ({ kind }) => build.resolve(TARGET, { kind, resolveDir }));
      followFiles(build);
    },
  };
}
