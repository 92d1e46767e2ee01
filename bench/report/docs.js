// Rewrites what lies between <!-- bench NAME --> and <!-- /bench --> in the README and the manual.
/** @import { Results } from '../types.js' */
import { readFileSync, writeFileSync } from 'node:fs';
import { ScriptError } from '../../scripts/lib/run.js';
import { chart } from './chart.js';
import { load } from './store.js';
import { headlines, losses, summary } from './summaries.js';
import { markdownTable } from './tables.js';

const PAGES = ['README.md', 'docs/performance.md', 'docs/measurements.md'];
const CHART = new URL('../../docs/performance.svg', import.meta.url);
const MARKED = /(<!-- bench (.+?) -->)[^]*?(<!-- \/bench -->)/g;
const CHARTED = ['core', 'companions', 'models'];

/** @type {(name: string, run: Results) => [string, string][]} */
const tablesOf = (name, { tables }) =>
  tables.map((table) => [`${name} ${table.id}`, markdownTable(table)]);

/** The parts that the pipelines fill are written apart from the rest. */
export function writeDocs() {
  /** @type {(Results | undefined)[]} */
  const [node, chromium, pipelines] = ['node', 'chromium', 'pipelines'].map(load);
  /** @type {[string, string][]} */
  const blocks = [];
  if (node && chromium) {
    blocks.push(['summary', summary([node, chromium], ', on one thread')]);
    blocks.push(['headlines', headlines(node, pipelines)], ['losses', losses([node, chromium])]);
    blocks.push(...tablesOf('node', node), ...tablesOf('chromium', chromium));
    const charted = node.tables.filter(({ id }) => CHARTED.includes(id));
    writeFileSync(CHART, chart(charted, node.engine));
  }
  if (pipelines) {
    blocks.push(['pipelines summary', summary([pipelines])], ...tablesOf('pipelines', pipelines));
    blocks.push(['pipelines losses', losses([pipelines])]);
  }
  if (blocks.length === 0) {
    throw new ScriptError(
      'First run `npm run bench` with and without --chromium, or with --suite pipelines, unfiltered',
    );
  }
  const texts = new Map(blocks);
  const unplaced = new Set(texts.keys());
  for (const path of PAGES) {
    const url = new URL(`../../${path}`, import.meta.url);
    const page = readFileSync(url, 'utf8').replace(MARKED, (old, open, name, close) => {
      unplaced.delete(name);
      if (texts.has(name)) return `${open}\n\n${texts.get(name)}\n\n${close}`;
      console.error(`Keeping '${name}' as it is: no whole run that is saved has it`);
      return old;
    });
    writeFileSync(url, page);
  }
  for (const name of unplaced) console.error(`No page has a <!-- bench ${name} --> to fill`);
}
