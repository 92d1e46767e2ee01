// What is worked out from the raw results, for the terminal, the docs and the chart alike.
/** @import { RowResult, Table } from '../types.js' */
import { FLOOR, NO_PEERS, OURS, THREADED, TILE } from '../libraries/index.js';

/** The best library besides ours. @param {RowResult} row */
export const bestPeer = ({ values, unranked }) =>
  Object.keys(values)
    .filter((library) => ![...NO_PEERS, unranked].includes(library))
    .sort((a, b) => values[a] - values[b])[0];

/** Above 1, stridewise wins. NaN if either side is missing. @param {RowResult} row */
export const ratio = (row) => row.values[bestPeer(row)] / row.values[OURS];

/** The geometric mean. @param {number[]} ratios */
export const meanRatio = (ratios) =>
  Math.exp(ratios.reduce((sum, r) => sum + Math.log(r), 0) / ratios.length);

/** Our rate as a share of the bare tile's, or else of the copy floor's. @param {RowResult} row */
export const limitShare = ({ values }) => (values[TILE] ?? values[FLOOR]) / values[OURS];

/** How many times as fast two threads are as one. @param {RowResult} row */
export const scaling = ({ values }) => values[OURS] / values[THREADED];

/** Three significant digits. @param {number} value */
export const digits = (value) =>
  value.toLocaleString('en', { minimumSignificantDigits: 3, maximumSignificantDigits: 3 });

/** @param {number} value */
export const times = (value) => `${value.toFixed(value < 10 ? 2 : 1)}×`;

/** @param {number} share */
export const percent = (share) => `${Math.round(100 * share)}%`;

/** A table's outcome beside its target. @param {Table} table */
export function verdict({ rows, target = {} }) {
  if (target.limitShare) {
    const least = Math.min(...rows.map(limitShare));
    if (Number.isNaN(least)) return undefined;
    const limit = rows[0].arithmetic ? 'bare tile' : 'copy floor';
    const gain = Math.min(...rows.map(scaling));
    /** @type {(value: number) => string} */
    const onTwo = (value) => (target.scaling ? `, ${times(value)} on two threads` : '');
    return {
      outcome: `lowest ${percent(least)} of the ${limit}${onTwo(gain)}`,
      goal: percent(target.limitShare) + onTwo(target.scaling ?? 0),
      met: least >= target.limitShare && (!target.scaling || gain >= target.scaling),
    };
  }
  const ratios = rows.map(ratio).filter(Number.isFinite);
  if (ratios.length === 0) return undefined;
  const mean = meanRatio(ratios);
  const least = Math.min(...ratios);
  const goals = [target.mean && `mean ${target.mean}×`, target.least && `lowest ${target.least}×`];
  return {
    outcome:
      rows.length > 1 ? `geometric mean ${times(mean)}, lowest ${times(least)}` : times(mean),
    goal: goals.filter(Boolean).join(', '),
    met:
      (ratios.length === rows.length || !goals.some(Boolean)) &&
      mean >= (target.mean ?? 0) &&
      least >= (target.least ?? 0),
  };
}
