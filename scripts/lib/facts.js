// The figures that the manual quotes, each taken from the one place that decides it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as sw from 'stridewise';
import { root } from './run.js';

/** A page quotes one as `<!-- fact name -->text<!-- /fact -->`, anywhere but at the start of a line. */
export const QUOTED_FACT = /(?<=<!-- fact (\w+) -->).*?(?=<!-- \/fact -->)/g;

/**
 * @param {string} path
 * @param {RegExp} pattern whose first group is the fact
 */
function foundIn(path, pattern) {
  const found = pattern.exec(readFileSync(join(root, path), 'utf8'));
  if (!found) throw new Error(`${path} no longer matches ${pattern}`);
  return found[1];
}

/** All but `download`, which differs a little between compilers. Call `init` first. */
export const readFacts = () => ({
  version: foundIn('package.json', /"version": "(.*)"/),
  operators: String(Object.keys(sw.onnxOperators()).length),
  opset: foundIn('src/onnx/import/adapter.h', /kLatestOpset = (\d+)/),
  engines: foundIn('js/runtime/init.ts', /OLDEST_ENGINES = '(.*)'/),
});
