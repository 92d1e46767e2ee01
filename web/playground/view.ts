import { find, onEdit } from '../shared/dom.js';
import { formatMemory } from '../shared/format.js';
import { latestOnly } from '../shared/latest-only.js';
import { keepForm, recall, remember, rememberForm } from '../shared/remember.js';
import { Stopped, WorkerClient } from '../shared/worker-client.js';
import {
  fitSliceTo,
  readSettings,
  refreshControls,
  showMistake,
  suggestExpressions,
} from './controls.js';
import { showRace, showResult } from './result.js';
import { mountSourceCard } from './source-card.js';
import './view.css';
import markup from './view.html?raw';
import type { PlaygroundApi } from './worker.js';

export function mountPlayground(view: HTMLElement): void {
  view.innerHTML = markup;
  const form = find<HTMLFormElement>(view, 'form');
  const result = find(view, '.result');
  const worker = new WorkerClient<PlaygroundApi>(
    () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
  );
  let imageShape: readonly number[] = [];

  const update = latestOnly(result, async (isCurrent) => {
    try {
      const settings = readSettings(form);
      const drawn = await worker.call('draw', settings);
      showResult(result, settings, drawn);
      showMistake(form);
      result.classList.remove('outdated', 'empty');
      if (!isCurrent()) return;
      const race = drawn.picture && (await worker.call('race', settings));
      if (!isCurrent()) return;
      showRace(result, race);
      if (race) find(view, '.memory').textContent = formatMemory(race.memory);
    } catch (error) {
      if (!isCurrent() || error instanceof Stopped) return;
      showMistake(form, error, imageShape);
      result.classList.add('outdated');
    }
  });

  keepForm('playground', form);
  onEdit(form, () => {
    refreshControls(form);
    update();
  });
  suggestExpressions(form);
  refreshControls(form);
  mountSourceCard(view, worker, (shape) => {
    imageShape = shape;
    // The visitor's bounds stay for as long as the image's shape does.
    if (recall('playground.shape') !== String(shape)) fitSliceTo(form, shape);
    remember('playground.shape', String(shape));
    rememberForm('playground', form);
    update();
  });
}
