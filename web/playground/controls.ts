import { BoxError, markBoxes, parseInteger, readBox, splitList } from '../shared/boxes.js';
import { find, suggestions, valueOf } from '../shared/dom.js';
import { messageOf } from '../shared/format.js';
import type {
  GatherSettings,
  ReduceSettings,
  SelectSettings,
  Settings,
  SliceSettings,
} from './settings.js';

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
  const list = (name: string): number[] =>
    readBox(find(form, `[name=${name}]`), (typed) => splitList(typed).map(parseInteger));
  const operator = text('operator') as Settings['operator'];
  switch (operator) {
    case 'index':
      return { operator, expression: text('expression') };
    case 'gather': {
      const pattern = text('pattern') as GatherSettings['pattern'];
      return { operator, pattern, axis: Number(text('axis')), amount: Number(text('amount')) };
    }
    case 'reduce':
      return {
        operator,
        op: text('op') as ReduceSettings['op'],
        axes: text('axes').split(',').map(Number),
      };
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
export function fitSliceTo(form: HTMLFormElement, [height, width]: readonly number[]): void {
  const corner = (share: number, channel: number): string =>
    [Math.round(height * share), Math.round(width * share), channel].join(', ');
  find<HTMLInputElement>(form, '[name=lower]').value = corner(0.08, 0);
  find<HTMLInputElement>(form, '[name=upper]').value = corner(0.8, 3);
}

/** The library refuses a slice as a whole, so this finds the lists that break its rules. */
function suspects(
  form: HTMLFormElement,
  boxes: HTMLInputElement[],
  shape: readonly number[],
): HTMLInputElement[] {
  if (boxes.length < 2) return boxes;
  const { lower, upper, strides } = readSettings(form) as SliceSettings;
  const isOutside = (bound: number, axis: number): boolean => bound < 0 || bound > shape[axis];
  const broken = [lower.some(isOutside), upper.some(isOutside), strides.some((step) => step < 1)];
  const wrong = [lower, upper, strides].map((list, i) => broken[i] || list.length !== shape.length);
  // Or else the two bounds cross.
  return boxes.filter((_, i) => (wrong.includes(true) ? wrong[i] : i < 2));
}

/** Puts an error under the controls that caused it, or clears it. */
export function showMistake(
  form: HTMLFormElement,
  error?: unknown,
  shape: readonly number[] = [],
): void {
  const panel = find(form, '[data-operator]:not([hidden])');
  const message = error ? messageOf(error) : '';
  const boxes = error ? [...panel.querySelectorAll<HTMLInputElement>('input[type=text]')] : [];
  markBoxes(form, error instanceof BoxError ? [error.box] : suspects(form, boxes, shape));
  const place = find(form, '#operator-error');
  place.textContent = message;
  find(panel, '.inputs').after(place);
}
