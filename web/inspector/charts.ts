import { bar, element, find } from '../shared/dom.js';
import { formatCount, formatNumber, formatTime } from '../shared/format.js';
import type { Comparison, Fate, NodeRow } from './compare.js';
import type { Profile, Refusal } from './profile.js';

const FATES: Fate[] = ['kept', 'fused', 'folded', 'removed'];

function totalsByOperator(nodes: NodeRow[], amounts?: number[]): Map<string, number> {
  const totals = new Map<string, number>();
  nodes.forEach(({ op }, i) => totals.set(op, (totals.get(op) ?? 0) + (amounts?.[i] ?? 1)));
  return totals;
}

const chartRow = (op: string, bars: HTMLElement[], figure: string): HTMLElement =>
  element(
    'li',
    {},
    element('span', { className: 'op', title: op }, op),
    element('span', { className: 'track' }, ...bars),
    element('span', { className: 'number' }, figure),
  );

export function showOptimisation(card: HTMLElement, { before, after }: Comparison): void {
  find(card, '.verdict strong').textContent =
    `${formatNumber(before.length)} → ${formatCount(after.length, 'node')}`;
  find(card, '.verdict small').textContent = FATES.flatMap((fate) => {
    const count = before.filter((node) => node.fate === fate).length;
    return count > 0 ? [`${formatNumber(count)} ${fate}`] : [];
  }).join(', ');

  const [had, has] = [before, after].map((nodes) => totalsByOperator(nodes));
  const counts = [...new Set([...had.keys(), ...has.keys()])]
    .map((op) => ({ op, from: had.get(op) ?? 0, to: has.get(op) ?? 0 }))
    .sort((a, b) => Math.abs(b.from - b.to) - Math.abs(a.from - a.to) || b.from - a.from);
  const most = Math.max(...had.values(), ...has.values());
  find(card, '.chart').replaceChildren(
    ...counts.map(({ op, from, to }) => {
      const bars = [from > 0 && bar(from / most, 'ghost'), to > 0 && bar(to / most)];
      const figure = `${formatNumber(from)} → ${formatNumber(to)}`;
      return chartRow(
        op,
        bars.filter((made) => made !== false),
        figure,
      );
    }),
  );
}

export function showTimes(card: HTMLElement, nodes: NodeRow[], profile: Profile): void {
  const totals = [...totalsByOperator(nodes, profile.nodeMs)]
    .filter(([, ms]) => ms > 0)
    .sort((a, b) => b[1] - a[1]);
  const runMs = profile.nodeMs.reduce((sum, ms) => sum + ms, 0);
  const method = `The mean of ${formatCount(profile.runs, 'run')}, node by node`;
  clearTimes(card, method + (profile.fed && `, on ${profile.fed}`));
  find(card, '.verdict strong').textContent = `${formatTime(runMs)} a run`;
  find(card, '.chart').replaceChildren(
    ...totals.map(([op, ms]) => chartRow(op, [bar(ms / totals[0][1])], formatTime(ms))),
  );
}

/** A run that fails on what the page made up is no error, but a reason to ask. */
export function showRefusal(card: HTMLElement, { reason, guessed }: Refusal): void {
  clearTimes(card, 'Not timed');
  if (guessed) {
    find(card, '.notice').textContent = `To time this model, set ${guessed}.`;
    find(card, '.reason').textContent = `The page’s own guess did not run. ${reason}`;
  } else {
    find(card, '.error').textContent = `It does not run on these inputs. ${reason}`;
  }
}

export function clearTimes(card: HTMLElement, status: string): void {
  find(card, '.verdict strong').textContent = '–';
  find(card, '.verdict small').textContent = status;
  for (const part of card.querySelectorAll('.chart, .notice, .reason, .error'))
    part.replaceChildren();
}
