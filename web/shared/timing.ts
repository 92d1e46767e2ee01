/** Browsers round their clocks, to as much as 1 ms, so short calls are timed in batches. */
const BATCH_MS = 12;

/** The mean time of a call, in milliseconds, over one batch. */
export function timeBatch(run: () => void): number {
  const start = performance.now();
  for (let calls = 1; ; calls++) {
    run();
    const elapsed = performance.now() - start;
    if (elapsed >= BATCH_MS) return elapsed / calls;
  }
}
