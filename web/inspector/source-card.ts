// The card that gets a model: the example, MiniLM from the hub, or the visitor's files.
import { onFiles } from '../loading/files.js';
import { MINILM_FOLDER, MINILM_WEIGHTS } from '../loading/hub.js';
import type { ModelFiles } from '../loading/load-files.js';
import { Loader } from '../loading/loader.js';
import { ownFolder, readFolder } from '../loading/saved-files.js';
import { Store } from '../loading/store.js';
import { element, find } from '../shared/dom.js';
import { formatBytes, formatCount } from '../shared/format.js';
import { recall, remember } from '../shared/remember.js';
import type { WorkerClient } from '../shared/worker-client.js';
import type { InspectorApi, ModelSource, Opened } from './worker.js';

const OWN_FOLDER = ownFolder('inspector');
const MINILM = { folder: MINILM_FOLDER, sizes: MINILM_WEIGHTS.int8 };

function describeSize({ model, others }: ModelFiles): string {
  const bytes = formatBytes(others.reduce((sum, { size }) => sum + size, 0));
  const data = others.length > 1 ? formatCount(others.length, 'other file') : others[0]?.name;
  return formatBytes(model.size) + (data ? `, with ${bytes} in ${data}` : '');
}

/** Calls `onOpened` when the worker has taken a new model. Until then the last one stays. */
export function mountSourceCard(
  view: HTMLElement,
  worker: WorkerClient<InspectorApi>,
  onOpened: (source: ModelSource, opened: Opened) => void,
): void {
  const card = find(view, '.source');
  const siblings = find(card, '.siblings');
  const loader = new Loader(card);
  const store = new Store(card, [MINILM_FOLDER + Object.keys(MINILM.sizes)[0], OWN_FOLDER], () =>
    find(card, 'input').focus(),
  );

  function announce(kind: string, title: string, detail: string): string {
    remember('inspector.model', kind);
    find(card, 'h2').textContent = title;
    find(card, '.detail').textContent = detail;
    if (kind !== 'own') siblings.replaceChildren();
    return '';
  }

  function openExample(): Promise<void> {
    return loader.run(async ({ signal }) => {
      onOpened('example', await worker.open('example', signal));
      return announce('example', 'A transformer block', 'An example, traced with sw.graph');
    });
  }

  function openMiniLm(): Promise<void> {
    return loader.run((attempt) =>
      store.fetch(MINILM, attempt, async ([model]) => {
        const source = { model, others: [] };
        onOpened(source, await worker.open(source, attempt.signal));
        return announce('minilm', 'all-MiniLM-L6-v2', 'The int8 model, from Hugging Face');
      }),
    );
  }

  function openOwn({ model, others }: ModelFiles, { isSaved = false } = {}): Promise<void> {
    const load = async ({ signal }: { signal: AbortSignal }): Promise<string> => {
      const opened = await worker.open({ model, others }, signal);
      const used = { model, others: others.filter(({ name }) => opened.data.includes(name)) };
      onOpened(used, opened);
      if (!isSaved) store.keep(OWN_FOLDER, [model, ...used.others]);
      for (const chip of siblings.children)
        chip.ariaPressed = String(chip.textContent === model.name);
      return announce('own', model.name, describeSize(used));
    };
    return loader.run(load, { ownFiles: true });
  }

  /** Of several models the first is opened, and each gets a button. */
  function receive(files: File[]): void {
    const named = files.filter(({ name }) => /\.onnx$/i.test(name));
    const models = named.length > 0 ? named : [files[0]];
    const others = files.filter((file) => !models.includes(file));
    const chips = models.map((model) => {
      const onclick = (): void => void openOwn({ model, others });
      return element('button', { type: 'button', onclick }, model.name);
    });
    siblings.replaceChildren(...(chips.length > 1 ? chips : []));
    chips[0].click();
  }

  async function restore(): Promise<void> {
    const last = recall('inspector.model');
    if (last === 'minilm' && (await store.has(MINILM))) return openMiniLm();
    const [model, ...others] = last === 'own' ? await readFolder(OWN_FOLDER) : [];
    return model ? openOwn({ model, others }, { isSaved: true }) : openExample();
  }

  onFiles(view, receive);
  find(card, '.example').onclick = openExample;
  find(card, '.minilm').onclick = openMiniLm;
  view.addEventListener('input', () => loader.dismiss());
  void restore();
}
