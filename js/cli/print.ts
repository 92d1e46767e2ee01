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

export function printReport({
  inputs = {},
  outputs = {},
  operators,
  unsupported,
  profile,
}: Report): string {
  if (!operators)
    return section(
      'Unsupported',
      unsupported.map((feature) => [feature]),
    );
  const portRows = (ports: Record<string, TensorType>): string[][] =>
    Object.entries(ports).map(([name, type]) => [name, showType(type)]);
  const { before, after } = operators;
  const countRow = (name: string, ...counts: (number | undefined)[]): string[] => [
    name,
    ...counts.map((count) => String(count ?? 0).padStart(6)),
  ];
  const sections = [
    section('Inputs', portRows(inputs)),
    section('Outputs', portRows(outputs)),
    section('Operators, before and after optimisation', [
      ...Object.keys({ ...before, ...after }).map((op) => countRow(op, before[op], after[op])),
      countRow('total', sum(before), sum(after)),
    ]),
  ];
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
