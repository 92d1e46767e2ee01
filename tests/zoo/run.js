// Usage: npm run zoo -- [PATTERN] [--runs 5] [--python]
// Every .onnx file under STRIDEWISE_ZOO must load into a heap little larger than itself, and agree
// with onnxruntime-web, or with Python's onnxruntime. Its time on one thread is shown beside the former's.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { installPackages } from '../../scripts/lib/packages.js';
import { main, ScriptError } from '../../scripts/lib/run.js';
import { zooFolder } from '../support/needs.js';
import { skipWithoutPeers } from '../support/peers.js';

const MIB = 2 ** 20;

function printRow(name, ...cells) {
  console.log(name.padEnd(60) + cells.map((cell) => cell.padStart(11)).join(''));
}

function measure(path, { runs, python }) {
  const script = fileURLToPath(new URL('measure.js', import.meta.url));
  const args = [...process.execArgv, script, path, runs, python ? 'python' : 'web'];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  if (status === 0) return JSON.parse(stdout);
  return { failure: /^\w*Error.*/m.exec(stderr)?.[0] ?? stderr };
}

/** Prints a file's rows, and gives what is wrong with it. */
function check(file, options) {
  const path = join(zooFolder, file);
  const { failure, heapBytes, runs } = measure(path, options);
  if (failure !== undefined) {
    printRow(file, 'fails');
    return [failure];
  }
  const { size } = statSync(path);
  const faults =
    heapBytes > 1.2 * size + 8 * MIB ? ['the heap is over 1.2 times the file plus 8 MiB'] : [];
  for (const { label, error, allowed, ours, theirs } of runs) {
    const times = ours
      ? [ours.toFixed(1), theirs.toFixed(1), `${(theirs / ours).toFixed(2)}×`]
      : [];
    printRow(
      `${file} ${label}`,
      ...[size, heapBytes].map((bytes) => (bytes / MIB).toFixed(0)),
      ...[error ?? NaN, allowed].map((share) => share.toExponential(1)),
      ...times,
    );
    if (!((error ?? NaN) <= allowed)) faults.push(`the error is too large ${label}`);
  }
  return faults;
}

await main(() => {
  const { values, positionals } = parseArgs({
    options: { runs: { type: 'string', default: '5' }, python: { type: 'boolean' } },
    allowPositionals: true,
  });
  const files = (existsSync(zooFolder) ? readdirSync(zooFolder, { recursive: true }) : [])
    .filter((file) => file.endsWith('.onnx') && new RegExp(positionals[0] ?? '').test(file))
    .sort();
  if (files.length === 0)
    throw new ScriptError(`No such .onnx file is in ${zooFolder}; set STRIDEWISE_ZOO`);
  if (skipWithoutPeers()) installPackages('tests/peers');
  printRow('', 'file MiB', 'heap MiB', 'error', 'allowed', 'our ms', 'their ms', 'speed-up');
  const faults = files.flatMap((file) => check(file, values).map((fault) => `${file}: ${fault}`));
  if (faults.length > 0) throw new ScriptError(`\n${faults.join('\n')}`);
});
