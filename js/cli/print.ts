import { alignColumns, showType } from '../graph/summary.js';
import type { TensorType } from '../tensor/type.js';
import type { Report } from './inspect.js';

/** A name from a model must not drive the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, '\ufffd');
}

function section(title: string, rows: string[][]): string {
  return `${title}\n${alignColumns(rows.map((row) => ['', ...row.map(printable)]))}`;
}

const sum = (amounts: Record<string, number>): number =>
  Object.values(amounts).reduce((total, amount) => total + amount, 0);

/** Metadata may hold a whole vocabulary; `--json` has all of it. */
const LONGEST_VALUE = 100;

function portRows(ports: Record<string, TensorType | null>): string[][] {
  return Object.entries(ports).map(([name, type]) => [name, type ? showType(type) : '?']);
}

export function printReport(report: Report): string {
  const { inputs, outputs, metadata, operators, unsupported, profile } = report;
  const sections = [section('Inputs', portRows(inputs)), section('Outputs', portRows(outputs))];
  if (metadata) {
    const rows = Object.entries(metadata).map(([key, value]) => [
      key,
      value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE)}…` : value,
    ]);
    sections.push(section('Metadata', rows));
  }
  if (!operators) {
    const rows = unsupported.map((feature) => [feature]);
    return [...sections, section('Unsupported', rows)].join('\n\n');
  }

  const { before, after } = operators;
  const countRow = (name: string, ...counts: (number | undefined)[]): string[] => [
    name,
    ...counts.map((count) => String(count ?? 0).padStart(6)),
  ];
  sections.push(
    section('Operators, before and after optimisation', [
      ...Object.keys({ ...before, ...after }).map((op) => countRow(op, before[op], after[op])),
      countRow('total', sum(before), sum(after)),
    ]),
  );
  if (profile) {
    const total = sum(profile.ms);
    const timeRow = ([op, ms]: [string, number]): string[] => [
      op,
      `${ms.toFixed(3)} ms`.padStart(12),
      `${((100 * ms) / (total || 1)).toFixed(1)}%`.padStart(6),
    ];
    const fed = Object.entries(profile.shapes).map(
      ([name, shape]) => `${name} [${shape.join(', ')}]`,
    );
    const rows = Object.entries({ ...profile.ms, total }).map(timeRow);
    sections.push(section(printable(`Time, on zeros of ${fed.join(', ')}`), rows));
  }
  return sections.join('\n\n');
}
