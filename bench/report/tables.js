/** @import { RowResult, Table } from '../types.js' */
import { FLOOR, NAMES, OURS } from '../libraries/index.js';
import { bestPeer, digits, floorShare, percent, ratio, times, verdict } from './figures.js';

/** @type {(value: number, format: (value: number) => string) => string} */
const show = (value, format) => (Number.isFinite(value) ? format(value) : '–');

/**
 * A table's cells, headings first.
 * @param {Table} table
 * @param {(text: string) => string} emphasise marks the best peer
 */
function cells({ rows, unit }, emphasise) {
  const libraries = NAMES.filter((library) =>
    rows.some(({ values, faults }) => library in values || library in faults),
  );
  const timed = libraries.filter((library) => library !== FLOOR);
  /** @type {[string, (row: RowResult) => string][]} */
  const columns = timed.map((library) => [
    library,
    (row) => {
      if (library in row.faults) return 'fails';
      const text = show(row.values[library], digits);
      if (library === row.unranked) return `(${text})`;
      return timed.length > 2 && library === bestPeer(row) ? emphasise(text) : text;
    },
  ]);
  columns.unshift([`Workload (${unit})`, (row) => row.name]);
  columns.push(['Ratio', (row) => show(ratio(row), times)]);
  if (libraries.includes(FLOOR)) {
    columns.push(
      ['GB/s', ({ bytes = NaN, values }) => show(bytes / values[OURS] / 1000, digits)],
      ['Of floor', (row) => show(floorShare(row), percent)],
    );
  }
  return [
    columns.map(([heading]) => heading),
    ...rows.map((row) => columns.map(([, cell]) => cell(row))),
  ];
}

/** @param {Table} table */
const faultsOf = ({ rows }) =>
  rows.flatMap(({ name, faults }) =>
    Object.entries(faults).map(([library, fault]) => `${library}, ${name}: ${fault}`),
  );

/** @param {Table} table */
export function terminalTable(table) {
  const lines = cells(table, (text) => `*${text}`);
  const widths = lines[0].map((_, i) => Math.max(...lines.map((line) => line[i].length)));
  const pad = (/** @type {string} */ cell, /** @type {number} */ i) =>
    i === 0 ? cell.padEnd(widths[i]) : cell.padStart(widths[i]);
  const { outcome, goal, met } = verdict(table) ?? {};
  return [
    `\n${table.title}`,
    ...lines.map((line) => line.map(pad).join('  ')),
    ...faultsOf(table).map((fault) => `  ! ${fault}`),
    ...(outcome
      ? [`=> ${outcome}${goal ? ` (target ${goal}: ${met ? 'met' : 'MISSED'})` : ''}`]
      : []),
  ].join('\n');
}

/** @param {Table} table */
export function markdownTable(table) {
  const [headings, ...rows] = cells(table, (text) => `**${text}**`);
  const lines = [
    headings,
    headings.map((_, i) => (i === 0 ? '---' : '--:')),
    ...rows.map(([name, ...rest]) => [`\`${name}\``, ...rest]),
  ];
  return lines.map((line) => `| ${line.join(' | ')} |`).join('\n');
}
