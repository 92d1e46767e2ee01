// gzip finds repeats only within its last 32 kB, so the order of functions decides a tenth of the
// download.

/** Repeats shorter than this save little. */
const RUN_BYTES = 6;
/** A run in more functions than this is near at hand in any order. */
const MOST_HOLDERS = 200;
/** Less than gzip's reach, since a near repeat is cheaper than a far one. */
const WINDOW_BYTES = 16_000;

/**
 * For each body, its runs of bytes that others have too. A run is the list of its holders.
 * @param {Uint8Array[]} bodies
 */
function sharedRuns(bodies) {
  /** @type {Map<number, number[]>} */
  const holders = new Map();
  bodies.forEach((body, index) => {
    const bytes = Buffer.from(body);
    for (let at = 0; at + RUN_BYTES <= bytes.length; at++) {
      const run = bytes.readUIntLE(at, RUN_BYTES);
      const list = holders.get(run);
      if (!list) holders.set(run, [index]);
      else if (list.at(-1) !== index) list.push(index);
    }
  });
  const runs = bodies.map(() => /** @type {{ holders: number[], inWindow: number }[]} */ ([]));
  for (const list of holders.values()) {
    if (list.length < 2 || list.length > MOST_HOLDERS) continue;
    const run = { holders: list, inWindow: 0 };
    for (const index of list) runs[index].push(run);
  }
  return runs;
}

/**
 * The indices of `bodies`, each followed by the one that most repeats what came just before.
 * @param {Uint8Array[]} bodies
 */
export function orderBySimilarity(bodies) {
  const runs = sharedRuns(bodies);
  const repeated = new Float64Array(bodies.length);
  /** @type {(index: number, step: 1 | -1) => number} */
  const count = (index, step) => {
    for (const run of runs[index]) {
      const wasIn = run.inWindow > 0;
      run.inWindow += step;
      if (wasIn === run.inWindow > 0) continue;
      // A rare run is less likely to get another chance.
      for (const holder of run.holders) repeated[holder] += step / Math.sqrt(run.holders.length);
    }
    return step * bodies[index].length;
  };
  /** @type {(index: number) => number} */
  const share = (index) => repeated[index] / bodies[index].length;

  const left = [...bodies.keys()];
  const order = [];
  for (let oldest = 0, windowBytes = 0; left.length > 0;) {
    const next = left.reduce((best, index) => (share(index) > share(best) ? index : best));
    order.push(...left.splice(left.indexOf(next), 1));
    windowBytes += count(next, 1);
    while (windowBytes > WINDOW_BYTES && order[oldest] !== next) {
      windowBytes += count(order[oldest++], -1);
    }
  }
  return order;
}
