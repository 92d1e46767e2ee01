// The short tables that stand for whole runs: in the README, and at the top of docs/performance.md.
/** @import { Results } from '../types.js' */
import { bestPeer, meanRatio, ratio, times, verdict } from './figures.js';
import { markdown } from './tables.js';

/** By a table's id: what is measured, against what, and what a ratio above 1 means. */
const HEADLINES = {
  'pipelines-1': ['# transformers.js pipelines in Chromium', 'onnxruntime-web', 'as fast'],
  'pipelines-2': ['The same, on two threads each', 'onnxruntime-web', 'as fast'],
  models: ['# model runs', 'onnxruntime-web', 'as fast'],
  'first-result': ["From import to a model's first result", 'onnxruntime-web', 'sooner'],
  memory: ['Peak process memory', 'onnxruntime-web', 'less'],
  core: [
    '# core workloads',
    'The fastest of five libraries and a plain loop, row by row',
    'as fast',
  ],
  companions: ['# companion workloads', 'The same', 'as fast'],
};

/** @type {(node: Results, pipelines?: Results) => string} */
export function headlines(node, pipelines) {
  const tables = [...node.tables, ...(pipelines?.tables ?? [])];
  const rows = Object.entries(HEADLINES).flatMap(([id, [what, against, meaning]]) => {
    const ratios = tables
      .find((table) => table.id === id)
      ?.rows.map(ratio)
      .filter(Number.isFinite);
    if (!ratios?.length) return [];
    const result = `${meanRatio(ratios).toFixed(1)}× ${meaning}`;
    return [[what.replace('#', String(ratios.length)), against, result]];
  });
  const setting = `Geometric means on ${node.machine}; in ${node.engine} and on one thread, unless a row says otherwise:`;
  return `${setting}\n\n${markdown([['Measure', 'Against', 'Result'], ...rows])}`;
}

/** Each measure's outcome in each engine. @param {Results[]} runs */
export function summary(runs, condition = '') {
  const rows = runs[0].tables.map(({ id, title }) => [
    title,
    ...runs.map(({ tables }) => {
      const same = tables.find((table) => table.id === id);
      return (same && verdict(same)?.outcome) ?? '–';
    }),
  ]);
  const table = markdown([['Measure', ...runs.map(({ engine }) => engine)], ...rows]);
  return `Measured on ${runs[0].machine}${condition}.\n\n${table}`;
}

/** Every row that another library wins. @param {Results[]} runs */
export function losses(runs) {
  const rows = runs.flatMap(({ engine, tables }) =>
    tables.flatMap(({ title, rows }) =>
      rows
        .filter((row) => ratio(row) < 1)
        .map((row) => [title, `\`${row.name}\``, engine, bestPeer(row), times(ratio(row))]),
    ),
  );
  if (rows.length === 0) return 'No other library wins a row.';
  return markdown([['Measure', 'Workload', 'Engine', 'Winner', 'Ratio'], ...rows]);
}
