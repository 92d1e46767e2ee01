// The card that gets the model: from the hub, from the browser's cache, or from the user's files.
import type { LoadProgress } from 'stridewise';
import { find, valueOf } from '../shared/dom.js';
import { onFiles } from '../shared/files.js';
import { formatCount, formatProgress, messageOf } from '../shared/format.js';
import { forgetSaved, isSaved, WEIGHTS, type Precision } from '../shared/minilm.js';
import { Stopped, type WorkerClient } from '../shared/worker-client.js';
import type { ModelSource, SearchApi } from './worker.js';

type State = 'idle' | 'loading' | 'failed' | 'ready';

/** Calls `onChange` whenever a model becomes ready, or stops being so. */
export function mountModelPanel(
  view: HTMLElement,
  worker: WorkerClient<SearchApi>,
  onChange: (ready: boolean) => void,
): void {
  const panel = find<HTMLFormElement>(view, '.model');
  const action = find(panel, '.action');
  const progress = find<HTMLProgressElement>(panel, 'progress');
  const status = find(panel, '[role=status]');
  const error = find(panel, '.error');
  const chosen = (): Precision => valueOf(panel, 'precision') as Precision;
  let state: State = 'idle';
  let lastSource: ModelSource = chosen();
  /** The repository keeps the two in different folders, so they may be picked one by one. */
  let picked: { model?: File; tokenizer?: File } = {};

  // One button plays every part, so the keyboard's focus never loses its place.
  const ACTIONS: Record<State, [label: string, run: () => void]> = {
    idle: ['Download model', () => void load(chosen())],
    loading: ['Cancel', () => unload('Cancelled.')],
    failed: ['Retry', () => void load(lastSource)],
    ready: ['Unload', () => unload()],
  };

  function enter(next: State, message = ''): void {
    state = next;
    panel.dataset.state = state;
    action.textContent = ACTIONS[state][0];
    action.classList.toggle('primary', state === 'idle' || state === 'failed');
    status.textContent = state === 'failed' ? '' : message;
    error.textContent = state === 'failed' ? message : '';
    progress.removeAttribute('value');
    find(panel, '.received').textContent = '';
    onChange(state === 'ready');
    void showSaved();
  }

  async function showSaved(): Promise<void> {
    const precision = chosen();
    const saved = await isSaved(WEIGHTS[precision]);
    if (precision !== chosen()) return;
    find(panel, '.saved').hidden = !saved;
    if (state === 'idle') action.textContent = saved ? 'Load model' : ACTIONS.idle[0];
  }

  function unload(message?: string): void {
    worker.stop();
    enter('idle', message);
  }

  function showProgress(received: LoadProgress): void {
    if (received.total) progress.value = received.loaded / received.total;
    find(panel, '.received').textContent = formatProgress(received);
  }

  async function load(source: ModelSource): Promise<void> {
    worker.stop();
    lastSource = source;
    enter('loading', 'Loading…');
    try {
      const nodes = await worker.call('load', source, showProgress);
      const name = (typeof source === 'string' ? WEIGHTS[source] : source.model.name).split('/');
      enter('ready', `${name.at(-1)} is ready: ${formatCount(nodes, 'node')}.`);
    } catch (cause) {
      if (cause instanceof Stopped) return;
      worker.stop();
      enter('failed', messageOf(cause));
    }
  }

  function receive(files: File[]): void {
    const named = (pattern: RegExp): File | undefined =>
      files.find(({ name }) => pattern.test(name));
    const given = { model: named(/\.onnx$/i), tokenizer: named(/tokenizer(?!_config).*\.json$/i) };
    if (!given.model && !given.tokenizer) {
      error.textContent = `${files[0].name} is neither an .onnx file nor tokenizer.json.`;
      return;
    }
    const { model = picked.model, tokenizer = picked.tokenizer } = given;
    picked = { model, tokenizer };
    if (model && tokenizer) void load({ model, tokenizer });
    else unload(`Now choose ${model ? 'tokenizer.json' : 'the .onnx file'}.`);
  }

  action.onclick = () => ACTIONS[state][1]();
  find(panel, 'fieldset').onchange = () => unload();
  find(panel, '.saved button').onclick = async () => {
    await forgetSaved();
    action.focus();
    await showSaved();
  };
  onFiles(view, receive);
  enter('idle');
}
