// The `pipelines` suite: transformers.js in Chromium, on stridewise/ort and on onnxruntime-web.
/** @import { Pipeline, Results, Table } from '../types.js' */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ScriptError } from '../../scripts/lib/run.js';
import { ORT, OURS, WLLAMA } from '../libraries/index.js';
import { terminalTable } from '../report/tables.js';
import { importSupport } from '../support.js';
import { EFFORTS, measurePipeline } from './measure.js';
import { openPages } from './pages.js';
import { detection, fusedGeneration, pipelines } from './rows.js';

/** @type {(Pick<Table, 'id' | 'title'> & { rows: Pipeline[], targets?: Table['target'][] })[]} */
const GROUPS = [
  {
    id: 'pipelines',
    title: 'Pipelines',
    rows: pipelines,
    targets: [
      { mean: 2, least: 1.3 },
      { mean: 2, least: 1.2 },
    ],
  },
  { id: 'detection', title: 'Object detection', rows: detection },
  {
    id: 'generation',
    title: '4-bit generation against wllama',
    rows: fusedGeneration,
    targets: [{ least: 8 }, { least: 6 }],
  },
];

/** @param {Pipeline[]} rows */
async function zooWith(rows) {
  const { zooFolder } = await importSupport('needs');
  const { skipWithoutSpeech } = await importSupport('pipelines/speech');
  const absent = rows.find(({ model }) => !existsSync(join(zooFolder, model)));
  const lack = absent ? `${join(zooFolder, absent.model)} is absent` : skipWithoutSpeech();
  if (lack) throw new ScriptError(`Cannot run the pipelines: ${lack}. See docs/performance.md`);
  return zooFolder;
}

/**
 * Prints each table as it is finished.
 * @param {{ row?: RegExp, libraries?: string[], threads?: number[], quick?: boolean }} options
 * @returns {Promise<Omit<Results, 'machine'>>}
 */
export async function runPipelines({ row: pattern, libraries, threads: counts = [1, 2], quick }) {
  /** @param {Pipeline} row */
  const isChosen = ({ name }) => pattern?.test(name) ?? true;
  /** @param {Pipeline} row */
  const peersOf = ({ gguf }) =>
    (gguf ? [ORT, WLLAMA] : [ORT]).filter((peer) => libraries?.includes(peer) ?? true);
  const effort = quick ? EFFORTS.quick : EFFORTS.full;
  const pages = await openPages(await zooWith(GROUPS.flatMap(({ rows }) => rows).filter(isChosen)));
  /** @type {Table[]} */
  const tables = [];
  try {
    for (const threads of counts) {
      for (const { id, title, rows, targets } of GROUPS) {
        /** @type {Table} */
        const table = {
          id: `${id}-${threads}`,
          title: `${title}, ${threads} thread${threads > 1 ? 's' : ''}`,
          unit: 'ms',
          target: targets?.[threads - 1],
          rows: [],
        };
        for (const row of rows.filter(isChosen)) {
          if (process.stderr.isTTY) process.stderr.write(`${row.name}\x1b[K\r`);
          const options = { libraries: [OURS, ...peersOf(row)], threads, effort };
          table.rows.push(await measurePipeline(pages.start, row, options));
        }
        if (table.rows.length === 0) continue;
        if (process.stderr.isTTY) process.stderr.write('\x1b[K');
        console.log(terminalTable(table));
        tables.push(table);
      }
    }
  } finally {
    await pages.close();
  }
  return { engine: pages.version, tables, threads: {} };
}
