// The threads that run `parallelFor`'s tasks. Each has an instance of the module on the one memory,
// with a stack of its own, and stays in a wasm loop for good: see src/parallel/pool.cpp.
import { startsWorkersWhileBusy, startWorker } from '#platform';
import type { StartedWorker } from '../platform/worker.js';
import type { Core } from './core.js';

/**
 * A function of the message below, and of one to call once it is ready. It is text, so that no
 * bundler need find a file, and none can rewrite it. A task calls no import.
 */
const WORKER_MAIN = `({ module, memory, stack, thread, entries }, ready) => {
  const imports = {};
  for (const { module: from, name, kind } of WebAssembly.Module.imports(module)) {
    (imports[from] ??= {})[name] = kind == 'memory' ? memory : () => { throw Error(name); };
  }
  const { exports } = new WebAssembly.Instance(module, imports);
  const table = Object.values(exports).find((value) => value instanceof WebAssembly.Table);
  const [setStack, serve, abandon] = entries.map((entry) => table.get(entry));
  setStack(stack);
  ready();
  try { serve(thread); } finally { abandon(thread); }
}`;

/** How long a model's load waits for the workers that it starts. */
const MOST_WAIT_MS = 100;

const workers: StartedWorker[] = [];

/** A page's main thread may not. */
export function maySleep(): boolean {
  try {
    return Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 1, 0) === 'not-equal';
  } catch {
    return false;
  }
}

/** What bindings/threads.cpp calls. */
export function workerHost(
  module: WebAssembly.Module,
  memory: WebAssembly.Memory,
): Core['workers'] {
  return {
    start(thread, stack, ...entries) {
      try {
        workers.push(startWorker(WORKER_MAIN, { module, memory, stack, thread, entries }));
      } catch {
        // A policy or a limit forbids it. The other threads take its share.
      }
    },
    stop() {
      for (const worker of workers.splice(0)) worker.stop();
    },
  };
}

/**
 * For when large work is coming. A browser starts a worker only while its parent is idle, and a
 * chain of awaited calls never is.
 */
export async function prepareWorkers(core: Core): Promise<void> {
  if (startsWorkersWhileBusy || !core.workers) return;
  core.startWorkers();
  const starting = workers.flatMap(({ ready }) => ready ?? []);
  await new Promise((resolve) => {
    setTimeout(resolve, MOST_WAIT_MS);
    void Promise.all(starting).then(resolve);
  });
}
