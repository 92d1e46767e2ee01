/** @import { RowResult, Table } from '../types.js' */
import { LIMITS, NAMES, NO_PEERS, OURS } from '../libraries/index.js';
import { bestPeer, digits, limitShare, percent, ratio, times, verdict } from './figures.js';

/** @type {(value: number, format: (value: number) => string) => string} */
const show = (value, format) => (Number.isFinite(value) ? format(value) : '–');

/** @type {(row: RowResult, unit: Table['unit']) => string} */
function rate({ arithmetic, bytes = NaN, values }, unit) {
  const nanoseconds = values[OURS] * (unit === 'ms' ? 1e6 : 1e3);
  const name = arithmetic ? { float: 'GFLOPS', integer: 'GOPS' }[arithmetic.kind] : 'GB/s';
  return show(
    (arithmetic?.operations ?? bytes) / nanoseconds,
    (value) => `${digits(value)} ${name}`,
  );
}

/**
 * A table's cells, headings first.
 * @param {Table} table
 * @param {(text: string) => string} emphasise marks the best peer
 */
function cells({ rows, unit }, emphasise) {
  const libraries = NAMES.filter((library) =>
    rows.some(({ values, faults }) => library in values || library in faults),
  );
  const timed = libraries.filter((library) => !LIMITS.includes(library));
  const peers = timed.filter((library) => !NO_PEERS.includes(library));
  /** @type {[string, (row: RowResult) => string][]} */
  const columns = timed.map((library) => [
    library,
    (row) => {
      if (library in row.faults) return 'fails';
      const text = show(row.values[library], digits);
      if (library === row.unranked) return `(${text})`;
      return peers.length > 1 && library === bestPeer(row) ? emphasise(text) : text;
    },
  ]);
  columns.unshift([`Workload (${unit})`, (row) => row.name]);
  columns.push(['Ratio', (row) => show(ratio(row), times)]);
  if (timed.length < libraries.length) {
    columns.push(
      ['Rate', (row) => rate(row, unit)],
      ['Of limit', (row) => show(limitShare(row), percent)],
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

/**
 * @param {string[][]} lines headings first
 * @param {string} [rule] under each heading but the first
 */
export function markdown([headings, ...rows], rule = '---') {
  const lines = [headings, headings.map((_, i) => (i === 0 ? '---' : rule)), ...rows];
  return lines.map((line) => `| ${line.join(' | ')} |`).join('\n');
}

/** @param {Table} table */
export function markdownTable(table) {
  const [headings, ...rows] = cells(table, (text) => `**${text}**`);
  return markdown([headings, ...rows.map(([name, ...rest]) => [`\`${name}\``, ...rest])], '--:');
}
