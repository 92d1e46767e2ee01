/** @import { Results, Suite, Table } from './types.js' */
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { buildPackage } from '../scripts/lib/package-build.js';
import { installPackages } from '../scripts/lib/packages.js';
import { main, ScriptError } from '../scripts/lib/run.js';
import { suites } from './cases/suites.js';
import { Bench, EFFORTS } from './harness/measure.js';
import { LIMITS, NAMES, OURS, THREADED, WLLAMA } from './libraries/index.js';
import { writeDocs } from './report/docs.js';
import { bestPeer } from './report/figures.js';
import { load, save } from './report/store.js';
import { terminalTable } from './report/tables.js';

const SUITE_NAMES = suites.map(({ name }) => name);
const PIPELINES = 'pipelines';
const USAGE = `Usage: npm run bench -- [options]

--suite a,b     of ${SUITE_NAMES.join(', ')}
--suite ${PIPELINES}  transformers.js on the zoo's models, in Chromium; it runs only when named
--threads a,b   for the pipelines: each library's threads, in place of 1,2
--row pattern   rows whose name matches this regular expression
--library a,b   beside stridewise, of ${NAMES.join(', ')}
--quick         minima of a few short samples, against the peer that last won each row
--chromium      in Chromium in place of Node
--no-build      measures dist/ as it is
--write-docs    measures nothing: puts the last whole runs into the README and the manual`;

/** Above this, a library was working on more than one thread. */
const MOST_THREADS = 1.5;

/** @type {(list: string | undefined, known: string[]) => string[] | undefined} */
function parseList(list, known) {
  const names = list?.split(',');
  const unknown = names?.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new ScriptError(`Unknown name '${unknown}'\n\n${USAGE}`);
  return names;
}

function parseOptions() {
  const [string, boolean] = /** @type {const} */ ([{ type: 'string' }, { type: 'boolean' }]);
  const lists = { suite: string, row: string, library: string, threads: string };
  const flags = { quick: boolean, chromium: boolean, 'no-build': boolean, 'write-docs': boolean };
  try {
    const { values } = parseArgs({ options: { ...lists, ...flags } });
    return { ...values, row: values.row ? new RegExp(values.row) : undefined };
  } catch (error) {
    throw new ScriptError(`${/** @type {Error} */ (error).message}\n\n${USAGE}`);
  }
}

/**
 * @param {Bench} bench
 * @param {Suite} suite
 * @param {{ row?: RegExp, libraries?: string[], quick?: boolean }} options
 * @returns {Promise<Table[]>}
 */
async function runSuite(bench, suite, { row: pattern, libraries, quick }) {
  /** @type {Table[]} */
  const tables = suite.measures.map((measure) => ({ ...measure, rows: [] }));
  /** @type {Record<string, string>} */
  const winners = load('winners') ?? {};
  for (const row of (await suite.rows()).filter(({ name }) => pattern?.test(name) ?? true)) {
    const key = `${bench.engine.name} ${suite.name} ${row.name}`;
    const peers = libraries ?? (quick && key in winners ? [winners[key]] : suite.libraries);
    const beside = suite.libraries.filter((library) => [THREADED, ...LIMITS].includes(library));
    if (process.stderr.isTTY) process.stderr.write(`${suite.name}: ${row.name}\x1b[K\r`);
    const results = await bench.measure(suite, row, [...new Set([OURS, ...peers, ...beside])]);
    results.forEach((result, i) => tables[i].rows.push(result));
    if (peers === suite.libraries) winners[key] = bestPeer(results[0]);
  }
  if (process.stderr.isTTY) process.stderr.write('\x1b[K');
  save('winners', winners);
  return tables.filter(({ rows }) => rows.length > 0);
}

/** @param {Results} results */
function checkResults({ tables, threads }) {
  if (tables.length === 0) throw new ScriptError('No row matches');
  const usage = Object.entries(threads);
  if (usage.length > 0) {
    console.log(
      `\nThreads busy: ${usage.map(([name, n]) => `${name} ${n.toFixed(2)}`).join(', ')}`,
    );
  }
  const threaded = usage.find(([name, count]) => name !== THREADED && count > MOST_THREADS);
  if (threaded) throw new ScriptError(`${threaded[0]} used more than one thread`);
  if (tables.some(({ rows }) => rows.some(({ faults }) => OURS in faults || THREADED in faults))) {
    throw new ScriptError('stridewise failed on the rows marked above');
  }
}

/**
 * Prints each table as it is finished.
 * @param {string[] | undefined} chosen
 * @param {{ row?: RegExp, libraries?: string[], quick?: boolean, chromium?: boolean }} options
 * @returns {Promise<Omit<Results, 'machine'>>}
 */
async function runSuites(chosen, options) {
  const { openEngine } = await import(`./harness/${options.chromium ? 'chromium' : 'node'}.js`);
  const bench = new Bench(await openEngine(), options.quick ? EFFORTS.quick : EFFORTS.full);
  const tables = [];
  try {
    for (const suite of suites) {
      if (!(chosen?.includes(suite.name) ?? suite.engines.includes(bench.engine.name))) continue;
      for (const table of await runSuite(bench, suite, options)) {
        console.log(terminalTable(table));
        tables.push(table);
      }
    }
  } finally {
    await bench.close();
  }
  return { engine: bench.engine.version, tables, threads: bench.threads() };
}

await main(async () => {
  const options = parseOptions();
  if (options['write-docs']) return writeDocs();
  const chosen = parseList(options.suite, [...SUITE_NAMES, PIPELINES]);
  const libraries = parseList(options.library, NAMES);
  const threads = parseList(options.threads, ['1', '2', '3', '4'])?.map(Number);
  const isPipelines = chosen?.includes(PIPELINES);
  if (isPipelines ? chosen?.length !== 1 : threads || libraries?.includes(WLLAMA)) {
    throw new ScriptError(`${PIPELINES} runs alone, and only it has --threads and ${WLLAMA}`);
  }
  if (!options['no-build']) await buildPackage();
  installPackages('bench/peers');

  const machine = `${cpus()[0].model.trim()}, ${availableParallelism()} cores`;
  console.log(`On ${machine}. Ratio: the best peer (*) over stridewise.`);
  const settings = { ...options, libraries, threads };
  // Imported late, because it needs the packages just installed.
  const measured = isPipelines
    ? await (await import('./pipelines/suite.js')).runPipelines(settings)
    : await runSuites(chosen, settings);
  console.log(`\nMeasured in ${measured.engine}.`);
  const results = { ...measured, machine };
  save('last', results);
  checkResults(results);
  // The docs take only figures that come from one whole, careful run.
  if (libraries || threads || options.quick || options.row) return;
  if (isPipelines) save(PIPELINES, results);
  else if (!chosen) save(options.chromium ? 'chromium' : 'node', results);
});
