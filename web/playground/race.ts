import * as sw from 'stridewise';
import { timeBatch } from '../shared/timing.js';
import { bytesOf, type Experiment } from './experiments/experiment.js';

export interface Race {
  libraryMs: number;
  loopMs: number;
  /** Whether every byte of the two results is the same. */
  agree: boolean;
}

/** The first ones run before the engine has optimised either side. */
const ROUNDS = 6;

/** Times the two in turns, and keeps the best of each. */
export function race({ run, prepareLoop }: Experiment): Race {
  const expected = bytesOf(run());
  const loop = prepareLoop();
  // The wasm heap reuses its memory, so the loop is spared allocating too.
  const out = new Uint8Array(expected.length);
  const runLibrary = (): void => sw.scope(() => void run());
  let [libraryMs, loopMs] = [Infinity, Infinity];
  for (let round = 0; round < ROUNDS; round++) {
    libraryMs = Math.min(libraryMs, timeBatch(runLibrary));
    loopMs = Math.min(
      loopMs,
      timeBatch(() => loop(out)),
    );
  }
  return { libraryMs, loopMs, agree: sw.equal(expected, out).all().item() === true };
}
