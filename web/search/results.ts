import { bar, element, find } from '../shared/dom.js';
import { formatCount, formatTime } from '../shared/format.js';
import type { Ranking } from './corpus.js';

/** Unrelated sentences score about 0, and those on one subject about this. */
const HOTTEST_COSINE = 0.5;

/** More than a row has room for, so that a huge passage is not laid out at every keystroke. */
const MOST_CHARACTERS_SHOWN = 1000;

const heatOf = (cosine: number): number => Math.min(1, Math.max(0, cosine / HOTTEST_COSINE));

function hitRow({ number, text, cosine }: Ranking['hits'][number]): HTMLElement {
  return element(
    'li',
    {},
    element('span', { className: 'tag' }, String(number)),
    element('span', { className: 'passage', dir: 'auto' }, text.slice(0, MOST_CHARACTERS_SHOWN)),
    element('span', { className: 'number' }, cosine.toFixed(2)),
    bar(heatOf(cosine)),
  );
}

function heatMapRows({ passages, cosines }: Ranking['heatMap']): HTMLElement[] {
  const labels = ['Q', ...passages.map(({ number }) => String(number))];
  const titles = ['The query', ...passages.map(({ text }) => text.slice(0, 120))];
  const header = (i: number, scope: string): HTMLElement =>
    element('th', { scope, title: titles[i] }, labels[i]);
  const cell = (row: number, column: number): HTMLElement => {
    const cosine = cosines[row][column];
    const title = `${cosine.toFixed(2)}\n${titles[row]}\n${titles[column]}`;
    const made = element('td', { title, className: row === column ? 'itself' : '' });
    made.append(element('span', { className: 'unseen' }, cosine.toFixed(2)));
    made.style.setProperty('--heat', String(heatOf(cosine)));
    return made;
  };
  return [
    element('tr', {}, element('td'), ...labels.map((_, column) => header(column, 'col'))),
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
  if (isMessage) {
    find(root, '.placeholder').textContent = ranking;
    return;
  }
  const { hits, heatMap, tokens, embedMs, rankMs } = ranking;
  find(root, '.hits').replaceChildren(...hits.map(hitRow));
  find(root, '.heat-map tbody').replaceChildren(...heatMapRows(heatMap));
  find(root, '.verdict strong').textContent = formatTime(embedMs + rankMs);
  find(root, '.verdict small').textContent =
    `to run ${formatCount(tokens, 'token')} through the model and rank the passages`;
}
