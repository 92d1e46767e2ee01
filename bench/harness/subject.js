// The part of the harness that runs beside one library, in a Node process or in a page.
/** @import { FirstCall, Library, Row, Task } from '../types.js' */
import { importLibrary } from '../libraries/index.js';
import { fingerprint } from './fingerprint.js';
import { makeInput } from './inputs.js';

/** Calls are timed in batches at least this long, which a browser's clock can resolve. */
const BATCH_MS = 0.5;

/**
 * @param {string} name
 * @param {{ processorTime(): number, peakBytes(): number }} host
 */
export function createSubject(name, host) {
  /** @type {Library | undefined} */
  let library;
  /** @type {Task | undefined} */
  let task;
  let batch = 1;

  /** @param {Task} task */
  async function timeBatch({ run, free }) {
    const start = performance.now();
    for (let i = 0; i < batch; i++) {
      let result = run();
      if (result instanceof Promise) result = await result;
      free?.(result);
    }
    return performance.now() - start;
  }

  return {
    /** @type {(row: Row) => Promise<FirstCall | undefined>} */
    async begin(row) {
      const inputs = row.inputs.map(makeInput);
      const start = performance.now();
      library ??= await importLibrary(name);
      const imported = performance.now();
      task = await library.prepare(row, inputs);
      if (!task) return undefined;
      const prepared = performance.now();
      const result = await task.run();
      const called = performance.now();
      const memory = { peakBytes: host.peakBytes(), heapBytes: library.heapBytes?.() ?? 0 };
      const outputs = task.read(result).map((values) => fingerprint(values, !row.tolerance));
      task.free?.(result);
      batch = 1;
      return {
        importTime: imported - start,
        prepareTime: prepared - imported,
        callTime: called - prepared,
        ...memory,
        outputs,
      };
    },

    /** Runs the row for about `duration` ms, and gives the time of a call in each batch.
     * @param {number} duration */
    async sample(duration) {
      const times = [];
      const processorStart = host.processorTime();
      const start = performance.now();
      while (times.length === 0 || performance.now() - start < duration) {
        const time = await timeBatch(/** @type {Task} */ (task));
        if (time < BATCH_MS) batch *= 2;
        else times.push(time / batch);
      }
      const elapsed = performance.now() - start;
      return { times, elapsed, processorTime: host.processorTime() - processorStart };
    },

    async end() {
      await task?.close?.();
      task = undefined;
    },
  };
}
