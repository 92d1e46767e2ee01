import { bar, element, find } from '../shared/dom.js';
import { formatCount, formatTime } from '../shared/format.js';
import type { Ranking } from './corpus.js';

/** Unrelated sentences score about 0, and those on one subject about this. */
const HOTTEST_COSINE = 0.5;

/** More than a row has room for, so that a huge passage is not laid out at every keystroke. */
const MOST_CHARACTERS_SHOWN = 1000;

const formatCosine = (cosine: number): string => cosine.toFixed(2).replace('-0.00', '0.00');

const heatOf = (cosine: number): number => Math.min(1, Math.max(0, cosine / HOTTEST_COSINE));

/** A hit shows three lines, and has a button for the rest. */
function hitRow({ number, text, cosine }: Ranking['hits'][number]): HTMLElement {
  const passage = element('span', { className: 'passage', dir: 'auto' });
  const toggle = element('button', { type: 'button', className: 'link' });
  const expand = (expanded: boolean): void => {
    passage.textContent = expanded ? text : text.slice(0, MOST_CHARACTERS_SHOWN);
    passage.classList.toggle('clamped', !expanded);
    toggle.textContent = expanded ? 'Show less' : 'Show all';
    toggle.ariaExpanded = String(expanded);
    toggle.onclick = () => {
      expand(!expanded);
      if (expanded) passage.scrollIntoView({ block: 'nearest' });
    };
  };
  expand(false);
  return element(
    'li',
    {},
    element('span', { className: 'tag' }, String(number)),
    passage,
    element('span', { className: 'number' }, formatCosine(cosine)),
    toggle,
    bar(heatOf(cosine)),
  );
}

/** Leaves a button only to those hits that are cut at the list's present width. */
export function offerCutHits(list: HTMLElement): void {
  const passages = [...list.querySelectorAll('.clamped')];
  const fit = passages.map((passage) => passage.scrollHeight <= passage.clientHeight + 1);
  passages.forEach((passage, i) => (find(passage.parentElement!, '.link').hidden = fit[i]));
}

function heatMapRows({ passages, cosines }: Ranking['heatMap']): HTMLElement[] {
  const labels = ['Q', ...passages.map(({ number }) => String(number))];
  const titles = ['The query', ...passages.map(({ text }) => text.slice(0, 120))];
  const header = (i: number, scope: string): HTMLElement =>
    element('th', { scope, title: titles[i] }, element('span', {}, labels[i]));
  const cell = (row: number, column: number): HTMLElement => {
    const cosine = cosines[row][column];
    const title = `${formatCosine(cosine)}\n${titles[row]}\n${titles[column]}`;
    const made = element('td', { title, className: row === column ? 'itself' : '' });
    made.append(element('span', { className: 'unseen' }, formatCosine(cosine)));
    made.style.setProperty('--heat', String(heatOf(cosine)));
    return made;
  };
  return [
    element(
      'tr',
      {},
      element('td', { className: 'corner' }),
      ...labels.map((_, column) => header(column, 'col')),
    ),
    ...labels.map((_, row) =>
      element('tr', {}, header(row, 'row'), ...labels.map((_, column) => cell(row, column))),
    ),
  ];
}

/** Shows a ranking, or a message that says why there is none. */
export function showRanking(root: HTMLElement, ranking: Ranking | string): void {
  const isMessage = typeof ranking === 'string';
  find(root, '.placeholder').hidden = !isMessage;
  find(root, '.ranking').hidden = isMessage;
  find(root, '.cut').textContent =
    !isMessage && ranking.truncated
      ? `The query is too long: only its first ${formatCount(ranking.tokens, 'token')} were read.`
      : '';
  if (isMessage) {
    find(root, '.placeholder').textContent = ranking;
    return;
  }
  const { hits, heatMap, tokens, embedMs, rankMs } = ranking;
  const digits = String(Math.max(...hits.map(({ number }) => number))).length;
  root.style.setProperty('--digits', String(digits));
  const list = find(root, '.hits');
  list.replaceChildren(...hits.map(hitRow));
  list.scrollTop = 0;
  offerCutHits(list);
  find(root, '.heat-map').classList.toggle('long-labels', digits > 2);
  find(root, '.heat-map tbody').replaceChildren(...heatMapRows(heatMap));
  find(root, '.verdict strong').textContent = formatTime(embedMs + rankMs);
  find(root, '.verdict small').textContent =
    `to run ${formatCount(tokens, 'token')} through the model and rank the passages`;
}
