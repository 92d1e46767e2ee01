// Rewrites what lies between <!-- bench NAME --> and <!-- /bench --> in docs/performance.md.
/** @import { Results } from '../types.js' */
import { readFileSync, writeFileSync } from 'node:fs';
import { ScriptError } from '../../scripts/lib/run.js';
import { chart } from './chart.js';
import { verdict } from './figures.js';
import { load } from './store.js';
import { markdownTable } from './tables.js';

const PAGE = new URL('../../docs/performance.md', import.meta.url);
const CHART = new URL('../../docs/performance.svg', import.meta.url);
const MARKED = /(<!-- bench (.+?) -->)[^]*?(<!-- \/bench -->)/g;
const CHARTED = ['core', 'companions', 'models'];

/** Each measure's outcome in each engine. @param {Results[]} runs */
function summary(runs) {
  const lines = [
    ['Measure', 'Target', ...runs.map(({ engine }) => engine)],
    ['---', '---', ...runs.map(() => '---')],
    ...runs[0].tables.map((table) => [
      table.title,
      verdict(table)?.goal || '–',
      ...runs.map(({ tables }) => {
        const same = tables.find(({ id }) => id === table.id);
        const found = same && verdict(same);
        return found ? `${found.outcome}${found.met ? '' : ' (**missed**)'}` : '–';
      }),
    ]),
  ];
  const table = lines.map((line) => `| ${line.join(' | ')} |`).join('\n');
  return `Measured on ${runs[0].machine}, on one thread.\n\n${table}`;
}

export function writeDocs() {
  /** @type {Record<string, Results>} */
  const runs = { node: load('node'), chromium: load('chromium') };
  if (!runs.node || !runs.chromium) {
    throw new ScriptError(
      'First run `npm run bench` and `npm run bench -- --chromium`, unfiltered',
    );
  }
  const blocks = new Map([['summary', summary(Object.values(runs))]]);
  for (const [engine, { tables }] of Object.entries(runs)) {
    for (const table of tables) blocks.set(`${engine} ${table.id}`, markdownTable(table));
  }
  const page = readFileSync(PAGE, 'utf8').replace(MARKED, (_, open, name, close) => {
    if (!blocks.has(name)) throw new ScriptError(`The saved results have no table '${name}'`);
    return `${open}\n\n${blocks.get(name)}\n\n${close}`;
  });
  writeFileSync(PAGE, page);
  const charted = runs.node.tables.filter(({ id }) => CHARTED.includes(id));
  writeFileSync(CHART, chart(charted, runs.node.engine));
}
