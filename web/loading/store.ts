import { element } from '../shared/dom.js';
import { formatBytes, formatCount } from '../shared/format.js';
import { Unstarted } from '../shared/worker-client.js';
import { download, nameIn, type HubFiles } from './hub.js';
import type { Attempt } from './loader.js';
import { forget, listSaved, readSaved, save, saveFolder } from './saved-files.js';

const MOST_NAMES_SHOWN = 5;

/** A view's files between visits, and the lines that list them and delete them. */
export class Store {
  readonly #folders: string[];
  readonly #listing = element('span');
  readonly #saved = element('p', { className: 'hint saved', hidden: true }, this.#listing, ' ');
  readonly #unsaved = element('p', { className: 'hint unsaved', role: 'status' });
  /** Changes wait their turn, so that a slow save cannot undo a later deletion. */
  #changes: Promise<unknown> = Promise.resolve();

  /** `onDeleted` must give the keyboard's focus a new place. */
  constructor(card: HTMLElement, folders: string[], onDeleted: () => void) {
    this.#folders = folders;
    const onclick = (): unknown => this.#change(() => forget(...folders)).then(onDeleted);
    this.#saved.append(element('button', { type: 'button', className: 'link', onclick }, 'Delete'));
    card.append(this.#unsaved, this.#saved);
    // Another view may have saved or deleted the same files.
    addEventListener('hashchange', () => void this.#show());
    void this.#show();
  }

  async has({ folder, sizes }: HubFiles): Promise<boolean> {
    const saved = await listSaved(folder);
    return Object.keys(sizes).every((path) => saved.some(({ url }) => url === folder + path));
  }

  /**
   * Gives `use` the files, downloading and saving those that are missing. They stay saved only if
   * it accepts them, so that a retry can help.
   */
  async fetch<T>(
    { folder, sizes }: HubFiles,
    { signal, report }: Attempt,
    use: (files: File[]) => Promise<T>,
  ): Promise<T> {
    const total = Object.values(sizes).reduce((sum, size) => sum + size);
    const urls = Object.keys(sizes).map((path) => folder + path);
    const files: File[] = [];
    let done = 0;
    this.#unsaved.textContent = '';
    for (const url of urls) {
      const saved = await readSaved(url);
      const file = saved ?? (await download(url, signal, (bytes) => report(done + bytes, total)));
      if (!saved) await this.#change(() => save(url, file));
      files.push(file);
      done += file.size;
    }
    try {
      return await use(files);
    } catch (error) {
      if (!signal.aborted && !(error instanceof Unstarted))
        await this.#change(() => forget(...urls));
      throw error;
    }
  }

  /** Saves the visitor's own files in place of the last ones. */
  keep(folder: string, files: File[]): void {
    this.#unsaved.textContent = '';
    void this.#change(() => saveFolder(folder, files));
  }

  #change(change: () => Promise<boolean | void>): Promise<unknown> {
    return (this.#changes = this.#changes.then(async () => {
      if ((await change()) === false) {
        this.#unsaved.textContent =
          'This could not be saved for your next visit: the browser’s storage is full or turned off.';
      }
      await this.#show();
    }));
  }

  async #show(): Promise<void> {
    const saved = await listSaved(...this.#folders);
    const names =
      saved.length > MOST_NAMES_SHOWN
        ? formatCount(saved.length, 'file')
        : saved.map(({ url }) => nameIn(url)).join(', ');
    const bytes = saved.reduce((sum, file) => sum + file.bytes, 0);
    this.#listing.textContent = `Saved in this browser: ${names} (${formatBytes(bytes)}).`;
    this.#saved.hidden = saved.length === 0;
  }
}
