// ONNX's test suites, from its Python wheel. pip fetches that once, into the cache.
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
} from 'node:fs';
import { join } from 'node:path';
import { inflateRawSync } from 'node:zlib';
import { run } from '../../../scripts/lib/run.js';
import { cache, toolchain } from '../../../scripts/lib/toolchain.js';
import { casesIn } from './test-data.js';

const VERSION = '1.22.0';
const SUITES =
  /^onnx\/backend\/test\/data\/((?:node|simple|pytorch-converted|pytorch-operator)\/.*)/;

/** The wheel's path. Throws if it is not there and cannot be fetched. */
export function fetchWheel() {
  const path = join(cache, `onnx-${VERSION}.whl`);
  if (existsSync(path)) return path;
  mkdirSync(cache, { recursive: true });
  const folder = mkdtempSync(join(cache, 'download-'));
  try {
    // Every platform's wheel has the same data. Naming one keeps the local Python out of it.
    const wheel = [
      '--only-binary=:all:',
      '--python-version=3.12',
      '--platform=manylinux_2_28_x86_64',
    ];
    const download = ['download', '--quiet', '--no-deps', ...wheel, `--dest=${folder}`];
    // Emscripten needs Python, so the toolchain has one.
    run('python3', ['-m', 'pip', ...download, `onnx==${VERSION}`], { env: toolchain() });
    renameSync(join(folder, readdirSync(folder)[0]), path);
  } finally {
    rmSync(folder, { recursive: true });
  }
  return path;
}

/** The name of each file in a zip archive, and a function that gives its bytes. */
function* zipEntries(zip) {
  const end = zip.lastIndexOf('PK\x05\x06');
  for (let at = zip.readUInt32LE(end + 16), left = zip.readUInt16LE(end + 10); left > 0; left--) {
    const [nameLength, extra, comment] = [28, 30, 32].map((field) => zip.readUInt16LE(at + field));
    const header = zip.readUInt32LE(at + 42);
    const start = header + 30 + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28);
    const stored = zip.subarray(start, start + zip.readUInt32LE(at + 20));
    const isDeflated = zip.readUInt16LE(at + 10) === 8;
    const name = zip.toString('utf8', at + 46, at + 46 + nameLength);
    yield [name, () => (isDeflated ? inflateRawSync(stored) : stored)];
    at += 46 + nameLength + extra + comment;
  }
}

/** The cases in the wheel whose names, such as 'node/test_abs', `isWanted`. */
export function readSuites(path, isWanted) {
  const files = [];
  for (const [entry, read] of zipEntries(readFileSync(path))) {
    const file = SUITES.exec(entry)?.[1];
    if (file && isWanted(file.split('/', 2).join('/'))) files.push([file, read()]);
  }
  return casesIn(files);
}
