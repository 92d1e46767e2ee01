import { element, find, onEdit } from '../shared/dom.js';
import { onFiles } from '../shared/files.js';
import { formatBytes, formatProgress, messageOf } from '../shared/format.js';
import { latestOnly } from '../shared/latest-only.js';
import { Stopped, WorkerClient } from '../shared/worker-client.js';
import { clearTimes, showOptimisation, showTimes } from './charts.js';
import { NodeTable } from './node-table.js';
import { showPorts, showSizeBoxes } from './ports.js';
import type { Sizes } from './sizes.js';
import './view.css';
import markup from './view.html?raw';
import type { Description, InspectorApi, ModelSource } from './worker.js';

/** How long an edit waits for the timing of older sizes, before that is ended with its worker. */
const PATIENCE_MS = 1500;

function captionOf(source: ModelSource): [title: string, detail: string] {
  if (source === 'example') return ['A transformer block', 'An example, traced with sw.graph'];
  if (source === 'minilm') return ['all-MiniLM-L6-v2', 'The int8 model, from Hugging Face'];
  const bytes = source.others.reduce((sum, { size }) => sum + size, source.model.size);
  return [source.model.name, formatBytes(bytes)];
}

export function mountInspector(view: HTMLElement): void {
  view.innerHTML = markup;
  const sourceCard = find(view, '.source');
  const sizesForm = find<HTMLFormElement>(view, '.sizes');
  const timesCard = find(view, '.times');
  const table = new NodeTable(find(view, '.nodes'));
  const worker = new WorkerClient<InspectorApi>(
    () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
  );
  let source: ModelSource;
  /** Set once the source has opened. */
  let readSizes: (() => Sizes) | undefined;
  let workerHasModel = false;
  let isTiming = false;
  let impatience: ReturnType<typeof setTimeout> | undefined;

  function stopWorker(): void {
    worker.stop();
    workerHasModel = false;
  }

  /** Gives the result of a call, or shows its error in `card`. */
  async function attempt<T>(card: HTMLElement, call: Promise<T>): Promise<T | undefined> {
    const result = await call.catch((error: unknown) => {
      if (error instanceof Stopped) throw error;
      find(card, '.error').textContent = messageOf(error);
      return undefined;
    });
    if (result) find(card, '.error').textContent = '';
    return result;
  }

  async function open(): Promise<void> {
    const detail = find(sourceCard, '.detail');
    const opened = await attempt(
      sourceCard,
      worker.call('open', source, (progress) => (detail.textContent = formatProgress(progress))),
    );
    detail.textContent = captionOf(source)[1];
    if (!opened) {
      view.dataset.state = 'failed';
    } else if ('unsupported' in opened) {
      const items = opened.unsupported.map((entry) => element('li', {}, entry));
      find(view, '.missing ul').replaceChildren(...items);
      view.dataset.state = 'unsupported';
    } else {
      readSizes ??= showSizeBoxes(sizesForm, opened.inputs);
      workerHasModel = true;
    }
  }

  function show(description: Description): void {
    showPorts(find(view, '.inputs'), description.inputs);
    showPorts(find(view, '.outputs'), description.outputs);
    showOptimisation(find(view, '.optimisation'), description);
    table.show(description);
    view.dataset.state = 'ready';
  }

  async function time(description: Description): Promise<void> {
    isTiming = true;
    find(timesCard, '.verdict small').textContent = 'Timing…';
    const profile = await attempt(timesCard, worker.call('profile', undefined)).finally(() => {
      isTiming = false;
      clearTimeout(impatience);
    });
    if (!profile) return clearTimes(timesCard, 'It does not run on zeros at these sizes');
    showTimes(timesCard, description.after, profile);
    table.show(description, profile.nodeMs);
  }

  const update = latestOnly(timesCard, async (isCurrent) => {
    try {
      if (!workerHasModel) await open();
      if (!workerHasModel || !readSizes) return;
      const card = sizesForm.hidden ? sourceCard : sizesForm;
      const description = await attempt(card, worker.call('describe', readSizes()));
      view.classList.toggle('outdated', !description);
      if (!description) return;
      show(description);
      if (isCurrent()) await time(description);
    } catch (error) {
      if (!(error instanceof Stopped)) throw error;
    }
  });

  function inspect(chosen: ModelSource): void {
    stopWorker();
    source = chosen;
    readSizes = undefined;
    view.dataset.state = 'loading';
    find(sourceCard, 'h2').textContent = captionOf(source)[0];
    find(sourceCard, '.detail').textContent = 'Loading…';
    for (const error of view.querySelectorAll('.error')) error.textContent = '';
    clearTimes(timesCard, 'Timing…');
    table.clear();
    update();
  }

  onFiles(view, (files) => {
    const model = files.find(({ name }) => /\.onnx$/i.test(name)) ?? files[0];
    inspect({ model, others: files.filter((file) => file !== model) });
  });
  find(view, '.example').onclick = () => inspect('example');
  find(view, '.minilm').onclick = () => inspect('minilm');
  onEdit(sizesForm, () => {
    clearTimeout(impatience);
    if (isTiming) impatience = setTimeout(stopWorker, PATIENCE_MS);
    update();
  });
  inspect('example');
}
