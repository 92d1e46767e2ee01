import * as sw from 'stridewise';
import { formatList } from '../shared/format.js';
import { timeBatch } from '../shared/timing.js';
import type { Ports } from './sizes.js';

export interface Profile {
  /** The shapes that were fed. */
  fed: string;
  /** Of a whole run, which chains elementwise nodes and so can beat the sum of `nodeMs`. */
  runMs: number;
  /** In the order of the graph's nodes. */
  nodeMs: number[];
}

/** For an open size that is not the batch: a short sentence, or a small image. */
const OPEN_SIZE = 32;

/** Browsers round their clocks to 0.1 ms or more, so a node's time is a mean over this long. */
const PROFILE_MS = 400;
const WARM_UP_MS = 150;

function zeroFeeds(inputs: Ports): Record<string, sw.Tensor> {
  const batchNames = new Set(Object.values(inputs).map(({ shape }) => shape?.[0]));
  const feeds = Object.entries(inputs).map(([name, { dtype, shape }]) => {
    if (!shape) throw new Error(`The rank of ${name} is unknown.`);
    const sizes = shape.map((size, axis) => {
      if (typeof size === 'number') return size;
      return axis === 0 || (typeof size === 'string' && batchNames.has(size)) ? 1 : OPEN_SIZE;
    });
    return [name, sw.zeros(sizes, { dtype })];
  });
  return Object.fromEntries(feeds);
}

/** The results of calling `step` until the time is up, and at least once. */
function repeatFor<T>(ms: number, step: () => T): T[] {
  const end = performance.now() + ms;
  const results = [step()];
  while (performance.now() < end) results.push(step());
  return results;
}

export function profile(graph: sw.Graph): Profile {
  return sw.scope(() => {
    const feeds = zeroFeeds(graph.inputs);
    const timeRun = (): number => timeBatch(() => sw.scope(() => void graph.run(feeds)));
    const warmUp = repeatFor(WARM_UP_MS, timeRun);
    const runs = repeatFor(PROFILE_MS, () => graph.profile(feeds).map(({ ms }) => ms));
    return {
      fed: [...new Set(Object.values(feeds).map(({ shape }) => formatList(shape)))].join(', '),
      runMs: Math.min(...warmUp, timeRun()),
      nodeMs: runs[0].map((_, i) => runs.reduce((sum, run) => sum + run[i], 0) / runs.length),
    };
  });
}
