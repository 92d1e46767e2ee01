// Checks and times one pipeline on each runtime, taking turns so that drift hits them all alike.
/** @import { Pipeline, RowResult, Subject } from '../types.js' */
import { setTimeout } from 'node:timers/promises';
import { ORT, WLLAMA } from '../libraries/index.js';
import { importSupport } from '../support.js';

const { disagreement } = await importSupport('pipelines/jobs');

/** After its first call, a runtime is called for `time` ms, but at least `least` times. */
export const EFFORTS = {
  full: { time: 2500, least: 2 },
  quick: { time: 500, least: 1 },
};

/** A call this long, in ms, gains too little from warm code to be worth repeating. */
const LONG_CALL = 7000;
/** In ms. Short calls come several to a turn, so that most find the caches warm. */
const TURN = 250;
/** In ms. A runtime's threads spin for a while after a call, which would slow the next runtime. */
const PAUSE = 60;

/** @typedef {{ subject: Subject, first: number, times: number[] }} Runner */

/** @type {(runners: Runner[], effort: typeof EFFORTS.full) => Promise<void>} */
async function takeTurns(runners, { time, least }) {
  /** @param {Runner} runner */
  const wantsMore = ({ first, times }) =>
    first < LONG_CALL && (times.length < least || times.reduce((a, b) => a + b) < time);
  while (runners.some(wantsMore)) {
    for (const { subject, times } of runners.filter(wantsMore)) {
      await setTimeout(PAUSE);
      const end = performance.now() + TURN;
      do times.push(await subject.call('run'));
      while (performance.now() < end);
    }
  }
}

/**
 * The least time of each library whose answer agrees with onnxruntime-web's.
 * @param {(library: string) => Promise<Subject>} start
 * @param {Pipeline} row
 * @param {{ libraries: string[], threads: number, effort: typeof EFFORTS.full }} options
 * @returns {Promise<RowResult>}
 */
export async function measurePipeline(start, row, { libraries, threads, effort }) {
  /** @type {RowResult} */
  const result = { name: row.name, values: {}, faults: {}, unranked: row.gguf && ORT };
  /** @type {Map<string, Runner>} */
  const runners = new Map();
  /** @type {Subject[]} */
  const started = [];
  let expected;
  try {
    for (const library of libraries.toSorted((a, b) => Number(b === ORT) - Number(a === ORT))) {
      const subject = await start(library);
      started.push(subject);
      try {
        await subject.call('open', { row, threads, isWllama: library === WLLAMA });
        /** @type {{ result: any, time: number }} */
        const { result: answer, time } = await subject.call('answer', expected?.tokens);
        const wrong = answer && expected && disagreement(answer, expected, row);
        if (wrong) throw new Error(`wrong result: ${wrong}`);
        if (library === ORT) expected = answer;
        runners.set(library, { subject, first: time, times: [] });
      } catch (error) {
        result.faults[library] = /** @type {Error} */ (error).message.split('\n')[0];
      }
    }
    await takeTurns([...runners.values()], effort);
  } finally {
    for (const subject of started) await subject.stop();
  }
  for (const [library, { first, times }] of runners)
    result.values[library] = Math.min(first, ...times);
  return result;
}
