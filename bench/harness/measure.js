// Checks and times one row in every library, taking turns so that drift hits them all alike.
/** @import { Engine, FirstCall, Row, RowResult, Subject, Suite } from '../types.js' */
import { FLOOR, NO_PEERS, OURS, PLAIN, THREADED, TILE } from '../libraries/index.js';
import { difference } from './fingerprint.js';
import { ARRAY_TYPES, sizeOf } from './inputs.js';

/** Times are in milliseconds. `quantile` picks the reported sample; `processes` is for cold calls. */
export const EFFORTS = {
  full: { warmUp: 100, rounds: 12, turn: 15, processes: 3, quantile: 0.25 },
  quick: { warmUp: 25, rounds: 4, turn: 10, processes: 1, quantile: 0 },
};

/** A peer this many times slower than another stops after its first rounds. */
const HOPELESS = 3;
const FIRST_ROUNDS = 2;
/** Peers that sum floats one by one drift, and still count. */
const PEER_TOLERANCE = 1e-2;

/** @type {(samples: number[], share: number) => number} */
const quantile = (samples, share) =>
  samples.toSorted((a, b) => a - b)[Math.floor((samples.length - 1) * share)];

/** The bytes that a row must read and write. @type {(row: Row, call: FirstCall) => number} */
function bytesMoved({ inputs, sparse }, { outputs }) {
  const written = outputs.reduce((sum, { bytes }) => sum + bytes, 0);
  const read = inputs.map((input) => sizeOf(input) * ARRAY_TYPES[input.dtype].BYTES_PER_ELEMENT);
  return (sparse ? read.with(0, written) : read).reduce((a, b) => a + b, written);
}

export class Bench {
  /** @type {Map<string, Subject>} */
  #subjects = new Map();
  /** @type {Map<string, { processorTime: number, elapsed: number }>} */
  #usage = new Map();

  /**
   * @param {Engine} engine
   * @param {typeof EFFORTS.full} effort
   */
  constructor(engine, effort) {
    this.engine = engine;
    this.effort = effort;
  }

  /**
   * Gives a result for each of the suite's measures.
   * @param {Suite} suite
   * @param {Row} row
   * @param {string[]} libraries
   * @returns {Promise<RowResult[]>}
   */
  async measure(suite, row, libraries) {
    const reference = await this.#subject(suite.reference);
    /** @type {FirstCall} */
    const expected = await reference.call('begin', row);
    await reference.call('end');
    /** @type {Record<string, string>} */
    const faults = {};

    /** Makes the first call, and gives it if its result is right.
     * @type {(library: string, subject: Subject) => Promise<FirstCall | undefined>} */
    const begin = async (library, subject) => {
      if (library === FLOOR) {
        return subject.call('begin', { inputs: [], params: { bytes: bytesMoved(row, expected) } });
      }
      if (library === TILE)
        return subject.call('begin', { inputs: [], arithmetic: row.arithmetic });
      const { tolerance = 0 } = row;
      const allowed =
        tolerance && ![OURS, THREADED].includes(library)
          ? Math.max(tolerance, PEER_TOLERANCE)
          : tolerance;
      try {
        const call = await subject.call('begin', row);
        const wrong = call && difference(call.outputs, expected.outputs, allowed);
        if (!wrong) return call;
        faults[library] = `wrong result: ${wrong}`;
      } catch (error) {
        faults[library] = /** @type {Error} */ (error).message.split('\n')[0];
      }
      return undefined;
    };

    /** @type {(samples: Map<string, number[]>) => Record<string, number>} */
    const summarise = (samples) =>
      Object.fromEntries(
        [...samples].map(([name, all]) => [name, quantile(all, this.effort.quantile)]),
      );

    if (suite.measures[0].cold) {
      const calls = [...(await this.#coldCalls(libraries, begin))];
      return suite.measures.map(({ cold = () => NaN }) => {
        const values = summarise(new Map(calls.map(([name, all]) => [name, all.map(cold)])));
        return { name: row.name, values, faults, unranked: row.unranked };
      });
    }
    const perMs = suite.measures[0].unit === 'µs' ? 1000 : 1;
    const values = summarise(await this.#warmTimes(libraries, begin, row.unranked));
    for (const name in values) values[name] *= perMs;
    const { name, unranked, arithmetic } = row;
    return [{ name, values, faults, unranked, arithmetic, bytes: bytesMoved(row, expected) }];
  }

  /** By library: processor time over elapsed time, which passes 1 if it works on several threads. */
  threads() {
    const measured = [...this.#usage].filter(([, { processorTime }]) => processorTime > 0);
    return Object.fromEntries(measured.map(([name, u]) => [name, u.processorTime / u.elapsed]));
  }

  async close() {
    for (const subject of this.#subjects.values()) await subject.stop();
    await this.engine.close();
  }

  /** @param {string} library */
  async #subject(library) {
    const subject = this.#subjects.get(library) ?? (await this.engine.start(library));
    this.#subjects.set(library, subject);
    return subject;
  }

  /** @typedef {(library: string, subject: Subject) => Promise<FirstCall | undefined>} Begin */

  /**
   * @param {string[]} libraries
   * @param {Begin} begin
   */
  async #coldCalls(libraries, begin) {
    /** @type {Map<string, FirstCall[]>} */
    const calls = new Map();
    for (let round = 0; round < this.effort.processes; round++) {
      for (const library of libraries) {
        const subject = await this.engine.start(library);
        const call = await begin(library, subject);
        await subject.stop();
        if (call) calls.set(library, [...(calls.get(library) ?? []), call]);
      }
    }
    return calls;
  }

  /**
   * @param {string[]} libraries
   * @param {Begin} begin
   * @param {string} [unranked]
   */
  async #warmTimes(libraries, begin, unranked) {
    const { warmUp, rounds, turn } = this.effort;
    /** @type {Map<string, number[]>} */
    const samples = new Map();
    for (const library of libraries) {
      const subject = await this.#subject(library);
      if (!(await begin(library, subject))) continue;
      // Only the warm-up's last call counts, in case the library is too slow for more.
      const { times } = await subject.call('sample', warmUp);
      samples.set(library, times.slice(-1));
    }

    const best = (/** @type {string} */ library) => Math.min(...(samples.get(library) ?? []));
    const peers = [...samples.keys()].filter(
      (library) => ![...NO_PEERS, unranked].includes(library),
    );
    for (let round = 0; round < rounds; round++) {
      const margin = round < FIRST_ROUNDS ? HOPELESS ** 2 : HOPELESS;
      const cutOff = Math.max(
        margin * Math.min(...peers.map(best)),
        round < FIRST_ROUNDS ? turn : 0,
      );
      for (const [library, all] of samples) {
        // A JavaScript loop can take several calls to be compiled, so it is never given up on.
        if (peers.includes(library) && library !== PLAIN && best(library) > cutOff) continue;
        all.push(...(await this.#turn(library, turn)));
      }
    }
    for (const library of libraries) await (await this.#subject(library)).call('end');
    return samples;
  }

  /** @type {(library: string, duration: number) => Promise<number[]>} */
  async #turn(library, duration) {
    const subject = await this.#subject(library);
    const { times, elapsed, processorTime } = await subject.call('sample', duration);
    const usage = this.#usage.get(library) ?? { processorTime: 0, elapsed: 0 };
    usage.processorTime += processorTime;
    usage.elapsed += elapsed;
    this.#usage.set(library, usage);
    return times;
  }
}
