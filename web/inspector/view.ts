import { BoxError, markBoxes } from '../shared/boxes.js';
import { element, find, onEdit } from '../shared/dom.js';
import { messageOf } from '../shared/format.js';
import { latestOnly } from '../shared/latest-only.js';
import { Stopped, WorkerClient } from '../shared/worker-client.js';
import { clearTimes, showOptimisation, showRefusal, showTimes } from './charts.js';
import { showInputBoxes } from './input-boxes.js';
import { NodeTable } from './node-table.js';
import { showMetadata, showPorts } from './ports.js';
import type { Settings } from './sizes.js';
import { mountSourceCard } from './source-card.js';
import './view.css';
import markup from './view.html?raw';
import type { Description, InspectorApi, ModelSource } from './worker.js';

/** How long an edit waits for the timing of older sizes, before that is ended with its worker. */
const PATIENCE_MS = 1500;

export function mountInspector(view: HTMLElement): void {
  view.innerHTML = markup;
  const form = find<HTMLFormElement>(view, '.sizes');
  const timesCard = find(view, '.times');
  const table = new NodeTable(find(view, '.nodes'));
  const worker = new WorkerClient<InspectorApi>(
    () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
  );
  let model: { source: ModelSource; readSettings: () => Settings } | undefined;
  let reopening = new AbortController();
  let isTiming = false;
  let impatience: ReturnType<typeof setTimeout> | undefined;

  function show(description: Description): void {
    showPorts(find(view, '.inputs'), description.inputs);
    showPorts(find(view, '.outputs'), description.outputs);
    showMetadata(find(view, '.metadata'), description.metadata);
    showOptimisation(find(view, '.optimisation'), description);
    table.show(description);
    view.dataset.state = 'ready';
  }

  function showMistake(error?: unknown): void {
    view.classList.toggle('outdated', Boolean(error));
    markBoxes(form, error instanceof BoxError ? [error.box] : []);
    find(form, '.error').textContent = error ? messageOf(error) : '';
    if (!error) return;
    form.hidden = false;
    view.dataset.state = 'ready';
  }

  async function time(description: Description, settings: Settings): Promise<void> {
    isTiming = true;
    find(timesCard, '.verdict small').textContent = 'Timing…';
    const profile = await worker.call('profile', settings).finally(() => {
      isTiming = false;
      clearTimeout(impatience);
    });
    if ('reason' in profile) return showRefusal(timesCard, profile);
    showTimes(timesCard, description.after, profile);
    table.show(description, profile.nodeMs);
  }

  const update = latestOnly(timesCard, async (isCurrent) => {
    if (!model) return;
    try {
      const settings = model.readSettings();
      if (!worker.isOpen)
        await worker.open(model.source, (reopening = new AbortController()).signal);
      const description = await worker.call('describe', settings);
      showMistake();
      show(description);
      if (isCurrent()) await time(description, settings);
    } catch (error) {
      if (!(error instanceof Stopped)) showMistake(error);
    }
  });

  onEdit(form, () => {
    clearTimeout(impatience);
    if (isTiming) impatience = setTimeout(() => worker.stop(), PATIENCE_MS);
    update();
  });
  mountSourceCard(view, worker, (source, opened) => {
    reopening.abort();
    // Nothing of the last model stays, nor where the visitor was in it.
    for (const part of view.querySelectorAll('.chart, .ports dl')) part.replaceChildren();
    for (const part of view.querySelectorAll('.fading')) part.scrollTop = 0;
    table.clear();
    clearTimes(timesCard, 'Timing…');
    showMistake();
    if ('unsupported' in opened) {
      model = undefined;
      const items = opened.unsupported.map((entry) => element('li', {}, entry));
      find(view, '.missing ul').replaceChildren(...items);
      view.dataset.state = 'unsupported';
    } else {
      const id = source === 'example' ? source : `${source.model.size} ${source.model.name}`;
      model = { source, readSettings: showInputBoxes(form, opened.inputs, id) };
      view.dataset.state = 'empty';
      update();
    }
  });
  view.dataset.state = 'empty';
}
