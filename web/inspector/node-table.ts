import type { NamedType } from 'stridewise';
import { element, find, onEdit, valueOf } from '../shared/dom.js';
import { formatCount, formatNumber, formatTime } from '../shared/format.js';
import type { Comparison, NodeRow } from './compare.js';
import { typeElement } from './ports.js';

/** A model may have tens of thousands of nodes, and only one page of them is in the document. */
const PAGE_LENGTH = 100;

type Row = NodeRow & { fate?: string; ms?: number };

function rowElement({ op, name, outputs, within, note, fate = 'kept', ms }: Row): HTMLElement {
  const outputElements = (output: NamedType): HTMLElement[] => [
    typeElement(output),
    element('span', { className: 'output' }, output.name === name ? '' : output.name),
  ];
  const title = element('td', {}, element('b', {}, op), ' ');
  if (note) title.append(element('span', { className: 'note' }, note));
  title.append(element('span', { className: 'name' }, name));
  if (within.length > 0) {
    title.append(element('span', { className: 'within' }, `in ${within.at(-1)}`));
    title.style.setProperty('--depth', String(within.length));
  }
  return element(
    'tr',
    { className: fate },
    title,
    element('td', {}, ...outputs.flatMap(outputElements)),
    element('td', { className: 'number' }, ms === undefined ? '' : formatTime(ms)),
  );
}

/** The nodes before or after optimisation, with a filter and pages. */
export class NodeTable {
  readonly #form: HTMLFormElement;
  #rows: Record<keyof Comparison, Row[]> = { before: [], after: [] };
  #page = 0;

  constructor(form: HTMLFormElement) {
    this.#form = form;
    onEdit(form, () => this.#turnTo(0));
    find(form, '.previous').onclick = () => this.#turnTo(this.#page - 1);
    find(form, '.next').onclick = () => this.#turnTo(this.#page + 1);
  }

  /** Stays on the page and at the row in view, so that their shapes can be watched. */
  show({ before, after }: Comparison, nodeMs: number[] = []): void {
    this.#rows = { before, after: after.map((row, i) => ({ ...row, ms: nodeMs.at(i) })) };
    this.#render();
  }

  clear(): void {
    this.#form.reset();
    this.show({ before: [], after: [] });
  }

  #turnTo(page: number): void {
    this.#page = page;
    this.#render();
    find(this.#form, '.scroller').scrollTop = 0;
  }

  #render(): void {
    const form = this.#form;
    const filter = valueOf(form, 'filter').trim().toLowerCase();
    const rows = this.#rows[valueOf(form, 'stage') as keyof Comparison].filter(
      ({ op, name, note, outputs, within }) =>
        [op, note, name, ...within, ...outputs.map((output) => output.name)]
          .join(' ')
          .toLowerCase()
          .includes(filter),
    );
    const lastPage = Math.max(0, Math.ceil(rows.length / PAGE_LENGTH) - 1);
    this.#page = Math.max(0, Math.min(this.#page, lastPage));
    const start = this.#page * PAGE_LENGTH;
    const shown = rows.slice(start, start + PAGE_LENGTH);

    find(form, 'tbody').replaceChildren(...shown.map(rowElement));
    const range = `${formatNumber(start + 1)}–${formatNumber(start + shown.length)} of `;
    find(form, '.range').textContent =
      (lastPage > 0 ? range : '') + formatCount(rows.length, 'node');
    for (const [button, end] of [
      ['.previous', 0],
      ['.next', lastPage],
    ] as const) {
      find(form, button).hidden = lastPage === 0;
      find(form, button).ariaDisabled = String(this.#page === end);
    }
  }
}
