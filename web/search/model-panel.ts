// The card that gets the model: from the hub, from the browser's storage, or from the visitor's files.
import { onFiles } from '../loading/files.js';
import { MINILM_FOLDER, MINILM_TOKENIZER, MINILM_WEIGHTS, type HubFiles } from '../loading/hub.js';
import { Loader, type Action } from '../loading/loader.js';
import { ownFolder, readFolder } from '../loading/saved-files.js';
import { Store } from '../loading/store.js';
import { find } from '../shared/dom.js';
import { formatBytes, formatCount, messageOf } from '../shared/format.js';
import { keepForm, rememberForm } from '../shared/remember.js';
import type { WorkerClient } from '../shared/worker-client.js';
import { isWhole, sortFiles, type EncoderFiles } from './own-files.js';
import type { SearchApi } from './worker.js';

const OWN_FOLDER = ownFolder('search');

/** Calls `onChange` whenever a model starts or stops running. */
export function mountModelPanel(
  view: HTMLElement,
  worker: WorkerClient<SearchApi>,
  onChange: () => void,
): void {
  const panel = find<HTMLFormElement>(view, '.model');
  const choice = panel.elements.namedItem('model') as RadioNodeList;
  const hubLegend = find(panel, 'legend').textContent;
  /** The visitor's files that last worked. */
  let own: EncoderFiles | undefined;
  /** A repository keeps the two in different folders, so they may be picked one by one. */
  let picked: Partial<EncoderFiles> = {};
  let needsDownload = true;

  const loader = new Loader(panel, (): Action => {
    if (worker.isOpen) return ['Unload', unload];
    return [needsDownload ? 'Download model' : 'Load model', loadChosen];
  });
  const store = new Store(panel, [MINILM_FOLDER, OWN_FOLDER], () => {
    find(panel, '.action').focus();
    void showChoice();
  });

  const hubFiles = (): HubFiles => ({
    folder: MINILM_FOLDER,
    sizes: { ...MINILM_TOKENIZER, ...MINILM_WEIGHTS[choice.value as keyof typeof MINILM_WEIGHTS] },
  });

  async function showChoice(): Promise<void> {
    const isOwn = choice.value === 'own';
    find(panel, '.own').hidden = !own;
    find(panel, 'legend').textContent = isOwn ? 'A model from your files' : hubLegend;
    needsDownload = !isOwn && !(await store.has(hubFiles()));
    loader.showAction();
  }

  async function start(files: EncoderFiles, signal: AbortSignal): Promise<string> {
    const nodes = await worker.open(files, signal);
    onChange();
    const bytes = files.others.reduce((sum, { size }) => sum + size, files.model.size);
    return `${files.model.name} is ready: ${formatBytes(bytes)}, ${formatCount(nodes, 'node')}.`;
  }

  function loadOwn(files: EncoderFiles): void {
    const load = async ({ signal }: { signal: AbortSignal }): Promise<string> => {
      const message = await start(files, signal);
      const isReused = files.tokenizer === own?.tokenizer && files.model !== own.model;
      if (files !== own) store.keep(OWN_FOLDER, [files.model, files.tokenizer, ...files.others]);
      own = files;
      choice.value = 'own';
      rememberForm('search', panel);
      void showChoice();
      return isReused
        ? `${message} It uses the last model’s tokenizer until you choose another.`
        : message;
    };
    void loader.run(load, { ownFiles: true });
  }

  function loadChosen(): void {
    if (own && choice.value === 'own') return loadOwn(own);
    void loader.run((attempt) =>
      store.fetch(hubFiles(), attempt, ([tokenizer, model]) =>
        start({ tokenizer, model, others: [] }, attempt.signal),
      ),
    );
  }

  function unload(): void {
    worker.stop();
    loader.rest('');
    onChange();
    void showChoice();
  }

  /** A model that needs no download starts by itself. */
  async function startIfSaved(): Promise<void> {
    const chosen = choice.value;
    await showChoice();
    if (!needsDownload && chosen === choice.value) loadChosen();
  }

  function receive(files: File[]): void {
    try {
      picked = { ...picked, ...sortFiles(files) };
    } catch (error) {
      return loader.fail(messageOf(error));
    }
    if (isWhole(picked)) loadOwn(picked);
    else
      loader.rest(undefined, `Now choose ${picked.model ? 'tokenizer.json' : 'the .onnx file'}.`);
  }

  async function restore(): Promise<void> {
    const saved = await readFolder(OWN_FOLDER);
    const files = saved.length > 0 ? sortFiles(saved) : {};
    if (isWhole(files)) own = files;
    else if (choice.value === 'own') choice.value = 'int8';
    await startIfSaved();
  }

  keepForm('search', panel);
  find(panel, 'fieldset').onchange = () => {
    unload();
    void startIfSaved();
  };
  view.addEventListener('input', ({ target }) => {
    if (!panel.contains(target as Node)) loader.dismiss();
  });
  onFiles(view, receive);
  void restore();
}
