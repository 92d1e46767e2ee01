import { find, suggestions, valueOf } from '../shared/dom.js';
import { parseList } from '../shared/format.js';
import type { GatherSettings, ReduceSettings, SelectSettings, Settings } from './settings.js';

const EXPRESSIONS = [
  '::-1, 100:400, :3',
  '..., [2, 1, 0]',
  '::16, ::16',
  '..., 1',
  ':, ::-1',
  '0, 0',
];

export function readSettings(form: HTMLFormElement): Settings {
  const text = (name: string): string => valueOf(form, name);
  const list = (name: string): number[] => parseList(text(name));
  const operator = text('operator') as Settings['operator'];
  switch (operator) {
    case 'index':
      return { operator, expression: text('expression') };
    case 'gather': {
      const pattern = text('pattern') as GatherSettings['pattern'];
      return { operator, pattern, axis: Number(text('axis')), amount: Number(text('amount')) };
    }
    case 'reduce':
      return { operator, op: text('op') as ReduceSettings['op'], axes: list('axes') };
    case 'slice':
      return { operator, lower: list('lower'), upper: list('upper'), strides: list('strides') };
    case 'select': {
      const otherwise = text('otherwise') as SelectSettings['otherwise'];
      return { operator, threshold: Number(text('threshold')), otherwise };
    }
  }
}

export function suggestExpressions(form: HTMLFormElement): void {
  find(form, '.chips').append(...suggestions(find(form, '[name=expression]'), EXPRESSIONS));
}

/** Shows the chosen operator's controls, and the value of each slider. */
export function refreshControls(form: HTMLFormElement): void {
  for (const panel of form.querySelectorAll<HTMLElement>('[data-operator]')) {
    panel.hidden = panel.dataset.operator !== valueOf(form, 'operator');
  }
  for (const shown of form.querySelectorAll<HTMLElement>('[data-shows]')) {
    shown.textContent = valueOf(form, shown.dataset.shows ?? '');
  }
  find<HTMLInputElement>(form, '[name=amount]').disabled = valueOf(form, 'pattern') === 'sort';
}

/** The strict slice clamps nothing, so each image needs bounds of its own. */
export function fitSliceTo(form: HTMLFormElement, [height, width]: number[]): void {
  const corner = (share: number, channel: number): string =>
    [Math.round(height * share), Math.round(width * share), channel].join(', ');
  find<HTMLInputElement>(form, '[name=lower]').value = corner(0.08, 0);
  find<HTMLInputElement>(form, '[name=upper]').value = corner(0.8, 3);
}

/** Puts an error under the controls that caused it, or clears it. */
export function showError(form: HTMLFormElement, message = ''): void {
  const panel = find(form, '[data-operator]:not([hidden])');
  const error = find(form, '#operator-error');
  const boxes = [...panel.querySelectorAll<HTMLElement>('input[type=text]')];
  for (const box of boxes) box.ariaInvalid = String(message !== '');
  error.textContent = message;
  find(panel, '.inputs').after(error);
}
