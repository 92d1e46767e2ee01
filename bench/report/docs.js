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
function summary(runs, condition = '') {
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
  return `Measured on ${runs[0].machine}${condition}.\n\n${table}`;
}

/** @type {(name: string, run: Results) => [string, string][]} */
const tablesOf = (name, { tables }) =>
  tables.map((table) => [`${name} ${table.id}`, markdownTable(table)]);

/** The parts of the page that the pipelines fill are written apart from the rest. */
export function writeDocs() {
  /** @type {(Results | undefined)[]} */
  const [node, chromium, pipelines] = ['node', 'chromium', 'pipelines'].map(load);
  /** @type {[string, string][]} */
  const blocks = [];
  if (node && chromium) {
    blocks.push(['summary', summary([node, chromium], ', on one thread')]);
    blocks.push(...tablesOf('node', node), ...tablesOf('chromium', chromium));
    const charted = node.tables.filter(({ id }) => CHARTED.includes(id));
    writeFileSync(CHART, chart(charted, node.engine));
  }
  if (pipelines) {
    blocks.push(['pipelines summary', summary([pipelines])], ...tablesOf('pipelines', pipelines));
  }
  if (blocks.length === 0) {
    throw new ScriptError(
      'First run `npm run bench` with and without --chromium, or with --suite pipelines, unfiltered',
    );
  }
  const texts = new Map(blocks);
  const page = readFileSync(PAGE, 'utf8').replace(MARKED, (old, open, name, close) => {
    if (texts.has(name)) return `${open}\n\n${texts.get(name)}\n\n${close}`;
    console.error(`Keeping '${name}' as it is: no whole run that is saved has it`);
    return old;
  });
  writeFileSync(PAGE, page);
}
