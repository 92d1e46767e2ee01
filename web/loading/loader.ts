import { element, find, setHidden, showError } from '../shared/dom.js';
import { formatBytes, messageOf } from '../shared/format.js';
import { Unstarted } from '../shared/worker-client.js';

export interface Attempt {
  /** Aborted by Cancel, and by a later attempt. */
  signal: AbortSignal;
  report(loaded: number, total: number): void;
}

export type Action = [label: string, run: () => void];

type State = 'resting' | 'loading' | 'failed';

/**
 * A card's progress bar, status and error, and its `.action` button. That one button plays every
 * part, so the keyboard's focus never loses its place.
 */
export class Loader {
  readonly #card: HTMLElement;
  readonly #restingAction: () => Action | undefined;
  readonly #progress = element('progress', { ariaLabel: 'Loading' });
  readonly #received = element('p', { className: 'hint number' });
  readonly #status = element('p', { className: 'hint status', role: 'status' });
  readonly #error = element('p', { className: 'error', role: 'alert' });
  #attempt: AbortController | undefined;
  /** Cancel or Retry. */
  #action: Action | undefined;
  /** What the card last said of the thing that is loaded, which outlasts a failed attempt. */
  #loaded = '';

  constructor(card: HTMLElement, restingAction: () => Action | undefined = () => undefined) {
    this.#card = card;
    this.#restingAction = restingAction;
    const bar = element('div', { className: 'loading' }, this.#progress, this.#received);
    card.append(bar, this.#error, this.#status);
    this.rest();
  }

  /**
   * Shows how `load` fares, and then the message that it gives. A failure with the visitor's own
   * files offers no retry, which would only read them again.
   */
  async run(load: (attempt: Attempt) => Promise<string>, { ownFiles = false } = {}): Promise<void> {
    const cancel = (): void => this.rest(this.#loaded, 'Cancelled.');
    this.#enter('loading', 'Loading…', ['Cancel', cancel]);
    const { signal } = (this.#attempt = new AbortController());
    const report = (loaded: number, total: number): void => {
      if (signal.aborted) return;
      this.#progress.value = loaded / total;
      this.#received.textContent = `${formatBytes(loaded)} of ${formatBytes(Math.max(loaded, total))}`;
    };
    try {
      const message = await load({ signal, report });
      if (!signal.aborted) this.rest(message);
    } catch (error) {
      if (signal.aborted) return;
      const retry: Action = ['Retry', () => void this.run(load, { ownFiles })];
      this.fail(messageOf(error), ownFiles && !(error instanceof Unstarted) ? undefined : retry);
    }
  }

  /** Ends any attempt, and clears any error. */
  rest(loaded = this.#loaded, remark = ''): void {
    this.#loaded = loaded;
    this.#enter('resting', `${remark} ${loaded}`.trim());
  }

  fail(message: string, action?: Action): void {
    this.#enter('failed', this.#loaded, action);
    showError(this.#error, message);
  }

  /** Clears the error about a file, once the visitor has gone on to something else. */
  dismiss(): void {
    if (this.#card.dataset.state === 'failed' && !this.#action) this.rest();
  }

  /** Call it when the resting action may have changed. */
  showAction(): void {
    const button = find(this.#card, '.action');
    const [label = '', run = null] = this.#action ?? this.#restingAction() ?? [];
    Object.assign(button, { textContent: label, onclick: run });
    button.classList.toggle('primary', !['Cancel', 'Unload'].includes(label));
    setHidden(button, !run, this.#card.querySelector('input[type=file]'));
  }

  #enter(state: State, status: string, action?: Action): void {
    this.#attempt?.abort();
    this.#action = action;
    this.#card.dataset.state = state;
    this.#progress.removeAttribute('value');
    this.#received.textContent = '';
    this.#status.textContent = status;
    this.#error.textContent = '';
    this.showAction();
  }
}
