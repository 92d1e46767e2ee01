import * as sw from 'stridewise';
import { explain } from '../shared/explain.js';
import { describeFeeds, guesses, makeFeeds } from './feeds.js';
import type { Settings } from './sizes.js';

export interface Profile {
  fed: string;
  runs: number;
  /** The mean over those runs, in the order of the graph's nodes. A run takes their sum. */
  nodeMs: number[];
}

/** Why the model did not run, and what the page had made up, if anything. */
export interface Refusal {
  reason: string;
  guessed: string;
}

/** Guesses for an open size: a short sentence or a small image, or else a batch on a later axis. */
const OPEN_SIZES = [32, 1];

/** Browsers round their clocks by as much as this, so only a mean over many runs will do. */
const CLOCK_STEP_MS = 1;
const PROFILE_MS = 400;
const WARM_UP_MS = 150;

/** The results of calling `step` until the time is up, and at least once. */
function repeatFor<T>(ms: number, step: () => T): T[] {
  const end = performance.now() + ms;
  const results = [step()];
  while (performance.now() < end) results.push(step());
  return results;
}

/** Leaves out the runs that something else on the device interrupted. */
function undisturbed(runs: number[][]): number[][] {
  const totals = runs.map((run) => run.reduce((sum, ms) => sum + ms, 0));
  const median = [...totals].sort((a, b) => a - b)[runs.length >> 1];
  return runs.filter((_, i) => totals[i] <= 2 * median + CLOCK_STEP_MS);
}

function timeOn(graph: sw.Graph, settings: Settings, openSize: number): Profile {
  const { inputs } = graph;
  const tensors = makeFeeds(inputs, settings, openSize);
  // A sequence is given one element.
  const feeds = Object.fromEntries(
    Object.entries(tensors).map(([name, x]) => [name, inputs[name].sequence ? [x] : x]),
  );
  const timeNodes = (): number[] => graph.profile(feeds).map(({ ms }) => ms);
  repeatFor(WARM_UP_MS, timeNodes);
  const runs = undisturbed(repeatFor(PROFILE_MS, timeNodes));
  return {
    fed: describeFeeds(tensors, settings),
    runs: runs.length,
    nodeMs: runs[0].map((_, i) => runs.reduce((sum, run) => sum + run[i], 0) / runs.length),
  };
}

export function profile(graph: sw.Graph, settings: Settings): Profile | Refusal {
  let reason: string | undefined;
  for (const openSize of OPEN_SIZES) {
    try {
      return sw.scope(() => timeOn(graph, settings, openSize));
    } catch (error) {
      reason ??= explain(error);
    }
  }
  return { reason: reason!, guessed: guesses(graph.inputs, settings) };
}
