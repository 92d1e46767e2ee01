// Prints what a browser downloads, by folder, and fails if that is over the budget. Build first.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { downloadBytes, gzippedBytes, SCRIPT, WASM } from './lib/download-size.js';
import { main, root, ScriptError } from './lib/run.js';

const BUDGET_BYTES = 475_000;

/** How far the README's figure may be from this build's: compilers differ a little. */
const MOST_DRIFT = 0.01;

/** @param {string} path */
const read = (path) => readFileSync(join(root, path));

/**
 * The linker's account. A top folder of src/ is compiled as one unit, so it can be no finer.
 * @returns {[folder: string, bytes: number][]}
 */
function wasmParts() {
  const map = String(read('build/release/stridewise.map'));
  return [...map.matchAll(/^ +\S+ +\S+ +([\da-f]+) +(\S+\.o\)?):\((?!\.bss|\.debug)/gm)].map(
    ([, size, object]) => {
      const folder = /unity_(bindings|src_[a-z]+)/.exec(object)?.[1].replace('_', '/');
      const other = /stridewise/.test(basename(object))
        ? 'src, the busiest paths'
        : 'the C and C++ libraries';
      return [folder ?? other, parseInt(size, 16)];
    },
  );
}

/**
 * The bundler's account.
 * @returns {[folder: string, bytes: number][]}
 */
function scriptParts() {
  const inputs = JSON.parse(String(read('build/release/browser-inputs.json')));
  return Object.entries(inputs).map(([path, { bytesInOutput }]) => [
    /^js(\/\w+(?=\/))?/.exec(path)?.[0] ?? "Emscripten's glue",
    bytesInOutput,
  ]);
}

/**
 * Prints a file and its folders.
 * @param {string} file
 * @param {[folder: string, bytes: number][]} parts
 */
function report(file, parts) {
  const bytes = read(file);
  const gzipped = gzippedBytes(file);
  console.log(`${file}: ${bytes.length} bytes, ${gzipped} gzipped`);
  const total = parts.reduce((sum, [, size]) => sum + size, 0);
  /** @type {Map<string, number>} */
  const shares = new Map();
  for (const [folder, size] of parts) shares.set(folder, (shares.get(folder) ?? 0) + size / total);
  for (const [folder, share] of [...shares].sort((a, b) => b[1] - a[1])) {
    const cells = [`${(100 * share).toFixed(1)}%`, `${((share * gzipped) / 1000).toFixed(1)} kB`];
    console.log(`  ${folder.padEnd(24)}${cells.map((cell) => cell.padStart(10)).join('')}`);
  }
}

await main(() => {
  report(WASM, wasmParts());
  report(SCRIPT, scriptParts());
  const total = downloadBytes();
  console.log("A folder's share is of the code before it is minified, and its kB are that share.");
  console.log(`Download: ${total} bytes gzipped, of ${BUDGET_BYTES} allowed`);
  if (total > BUDGET_BYTES) throw new ScriptError('The download is over its budget');
  const quoted = Number(/fact download -->(\d+) kB/.exec(String(read('README.md')))?.[1]);
  if (!(Math.abs(1000 * quoted - total) <= MOST_DRIFT * total)) {
    throw new ScriptError(`The README says ${quoted} kB: run \`npm run docs\``);
  }
});
