// Python's onnxruntime, in a child process. STRIDEWISE_PYTHON names an interpreter that has it;
// otherwise it is installed into the cache, once.
import { spawn } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { run } from '../../scripts/lib/run.js';
import { cache } from '../../scripts/lib/toolchain.js';
import { ONNX_DTYPES } from '../support/onnx/dtypes.js';
import { bytesOf } from '../support/onnx/protobuf.js';

function findPython() {
  if (process.env.STRIDEWISE_PYTHON) return process.env.STRIDEWISE_PYTHON;
  const folder = join(cache, 'onnxruntime');
  const python = join(folder, 'bin/python');
  if (!existsSync(join(folder, 'ready'))) {
    run('python3', ['-m', 'venv', folder]);
    run(python, ['-m', 'pip', 'install', '--quiet', 'onnxruntime']);
    writeFileSync(join(folder, 'ready'), '');
  }
  return python;
}

/** Changes the `data` of each tensor in an object of tensors, sequences and absent optionals. */
function withData(values, change) {
  const changed = (value) =>
    Array.isArray(value)
      ? value.map(changed)
      : value && { type: value.type, dims: value.dims, data: change(value) };
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, changed(value)]));
}

const encode = ({ data }) => bytesOf(data).toString('base64');
const decode = ({ type, data }) =>
  new ONNX_DTYPES[type].Array(new Uint8Array(Buffer.from(data, 'base64')).buffer);

let oracle;

function start() {
  const script = fileURLToPath(new URL('oracle.py', import.meta.url));
  const child = spawn(findPython(), [script], { stdio: ['pipe', 'pipe', 'inherit'] });
  return { child, lines: createInterface(child.stdout)[Symbol.asyncIterator]() };
}

/**
 * Runs a model, given as bytes or a path, on feeds of `{ type, data, dims }`. Gives `{ outputs }` in
 * that form, or `{ refusal }` with the reason.
 */
export async function askOnnxRuntime(model, feeds, { optimize = false } = {}) {
  oracle ??= start();
  const source = typeof model === 'string' ? { path: model } : { model: encode({ data: model }) };
  oracle.child.stdin.write(
    `${JSON.stringify({ ...source, optimize, feeds: withData(feeds, encode) })}\n`,
  );
  const { value: line } = await oracle.lines.next();
  if (line === undefined) {
    oracle = undefined;
    return { refusal: 'ONNX Runtime crashed' };
  }
  const { outputs, refusal } = JSON.parse(line);
  return outputs ? { outputs: withData(outputs, decode) } : { refusal };
}

/** Lets the process end. */
export function stopOnnxRuntime() {
  oracle?.child.stdin.end();
  oracle = undefined;
}
