import { element, find } from '../shared/dom.js';
import { formatBytes, formatClock, formatTime } from '../shared/format.js';
import type { News, Transcribed } from './worker.js';

/** Whisper's own word for a stretch in which it heard none. */
const BLANK = /\[BLANK_AUDIO\]/g;

/** The card of results: for each piece its spectrogram and words, and then the figures. */
export class Transcript {
  readonly #card: HTMLElement;

  constructor(card: HTMLElement) {
    this.#card = card;
  }

  get hasWords(): boolean {
    return [...this.#card.querySelectorAll('.words')].some(({ textContent }) => textContent.trim());
  }

  /** Empties it, and says why if there is nothing to come. */
  clear(message = ''): void {
    Object.assign(find(this.#card, '.placeholder'), { textContent: message, hidden: !message });
    find(this.#card, '.pieces').replaceChildren();
    find(this.#card, '.figures').hidden = true;
    find(this.#card, '.error').textContent = '';
    this.remark('');
  }

  remark(text: string): void {
    find(this.#card, '.notice').textContent = text;
  }

  /** Gives a function that shows the piece's news, and at last its whole text. */
  addPiece(startSeconds: number, language: string): (news: News | Transcribed) => void {
    const canvas = element('canvas', { role: 'img', ariaLabel: 'The log-mel spectrogram' });
    const words = element('span', { className: 'words', dir: 'auto', lang: language });
    const start = element('span', { className: 'start mono' }, formatClock(startSeconds));
    find(this.#card, '.pieces').append(element('li', {}, canvas, start, words));
    return (news) => {
      if ('words' in news) return words.append(news.words);
      if ('text' in news) return words.replaceChildren(news.text.replace(BLANK, '').trim());
      const { width, height } = news.spectrogram;
      Object.assign(canvas, { width, height })
        .getContext('2d')
        ?.putImageData(news.spectrogram, 0, 0);
    };
  }

  showFigures(seconds: number, ms: number, { threads, runtime }: Transcribed): void {
    const show = (name: string, figure: string, caption: string): void => {
      find(this.#card, `.${name} strong`).textContent = figure;
      find(this.#card, `.${name} small`).textContent = caption;
    };
    show('time', formatTime(ms), `for ${seconds.toFixed(1)} s of audio`);
    show(
      'threads',
      String(threads),
      (threads === 1 ? 'thread' : 'threads') +
        (crossOriginIsolated ? '' : ': this host is not cross-origin isolated'),
    );
    const gzipped = import.meta.env.VITE_DOWNLOAD_SIZE;
    const remark = runtime.isCompressed ? '' : `; ${gzipped} from a host that gzips`;
    // A browser need not tell a worker what it fetched.
    if (runtime.bytes === 0) show('runtime', gzipped, 'of runtime, gzipped');
    else show('runtime', formatBytes(runtime.bytes), `of runtime downloaded${remark}`);
    find(this.#card, '.figures').hidden = false;
  }
}
