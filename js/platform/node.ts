// What '#platform' means in Node. browser.ts has the same exports.
import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type * as threads from 'node:worker_threads';
import type { OpenedFile } from '../base/source.js';
import type { StartedWorker } from './worker.js';
import { openPath } from './local-file.js';

/** Where the package's own wasm file is. */
export function defaultWasmUrl(): URL {
  return pathToFileURL(join(__dirname, 'stridewise.wasm'));
}

export const mayShareMemory = (): boolean => typeof SharedArrayBuffer === 'function';

export const processorCount: () => number = availableParallelism;

/** Whether a worker starts without a turn of its parent's event loop. */
export const startsWorkersWhileBusy: boolean = true;

/** Calls the function whose source is `main` on a new thread, with `message` and a callback. */
export function startWorker(main: string, message: object): StartedWorker {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- most programs never need it
  const { Worker } = require('node:worker_threads') as typeof threads;
  const worker = new Worker(`(${main})(require('node:worker_threads').workerData, () => {})`, {
    eval: true,
    workerData: message,
    // The program's own flags and preloaded modules are not for this thread, nor are its streams.
    execArgv: [],
    env: {},
    stdout: true,
    stderr: true,
  });
  // The call that it worked for, if any, reports a failure.
  worker.on('error', () => {}).unref();
  return { stop: () => void worker.terminate() };
}

function localPath(location: string | URL): string | undefined {
  const text = String(location);
  if (text.startsWith('file:')) return fileURLToPath(text);
  return /^(https?|data|blob):/i.test(text) ? undefined : text;
}

/** Reads a path or a `file:` URL. Any other location is left for `fetch`. */
export function readLocalFile(location: string | URL): Promise<Uint8Array> | undefined {
  const path = localPath(location);
  return path === undefined ? undefined : readFile(path);
}

/** The same, for a file that is to be read by range. */
export function openLocalFile(location: string | URL): OpenedFile | undefined {
  const path = localPath(location);
  return path === undefined ? undefined : openPath(path);
}
