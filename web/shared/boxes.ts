// Text boxes that hold numbers, and their errors.
import { messageOf } from './format.js';

/** A mistake in one box. */
export class BoxError extends Error {
  readonly box: HTMLInputElement;

  constructor(box: HTMLInputElement, message: string) {
    super(`${box.labels?.[0].textContent.trim()}: ${message}`);
    this.box = box;
  }
}

export function readBox<T>(box: HTMLInputElement, parse: (text: string) => T): T {
  try {
    return parse(box.value.trim());
  } catch (error) {
    throw new BoxError(box, messageOf(error));
  }
}

/** The items of `1, 2`, `1 2`, `[1, 2]`, `(1, 2,)` or `1x2`. */
export function splitList(text: string): string[] {
  const inner = text
    .replace(/^[[(]\s*(.*?)\s*[\])]$/, '$1')
    .replace(/(?<=[\d?])\s*[x×]\s*(?=[\d?])/gi, ',')
    .replace(/,$/, '');
  return inner === '' ? [] : inner.split(/\s*,\s*|\s+/);
}

export function refuseText(text: string, expected: string): never {
  throw new Error(text ? `“${text}” is not ${expected}.` : 'a number is missing before a comma.');
}

export function parseInteger(text: string): number {
  if (!/^[+-]?\d+$/.test(text)) refuseText(text, 'a whole number');
  if (!Number.isSafeInteger(Number(text))) throw new Error(`“${text}” is too large.`);
  return Number(text);
}

/** Marks these boxes of the form as wrong, and no others. */
export function markBoxes(form: HTMLElement, wrong: HTMLInputElement[]): void {
  for (const box of form.querySelectorAll<HTMLInputElement>('input[type=text]')) {
    box.ariaInvalid = String(wrong.includes(box));
  }
}
