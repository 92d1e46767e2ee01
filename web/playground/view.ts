import { find, onEdit } from '../shared/dom.js';
import { onFiles } from '../shared/files.js';
import { formatList, formatMemory, messageOf } from '../shared/format.js';
import { latestOnly } from '../shared/latest-only.js';
import { WorkerClient } from '../shared/worker-client.js';
import {
  fitSliceTo,
  readSettings,
  refreshControls,
  showError,
  suggestExpressions,
} from './controls.js';
import { paint, showRace, showResult } from './result.js';
import './view.css';
import markup from './view.html?raw';
import type { PlaygroundApi } from './worker.js';

export function mountPlayground(view: HTMLElement): void {
  view.innerHTML = markup;
  const form = find<HTMLFormElement>(view, 'form');
  const result = find(view, '.result');
  const source = find(view, '.source');
  const worker = new WorkerClient<PlaygroundApi>(
    () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
  );
  /** A file to open, or null for the generated scene. */
  const nextImage: (File | null)[] = [null];

  async function open(file: File | null): Promise<void> {
    try {
      const { pixels, shape } = await worker.call('open', file);
      paint(find(source, 'canvas'), pixels);
      find(source, '.shape').textContent = `uint8 ${formatList(shape)}`;
      find(source, '.error').textContent = '';
      find(source, '.reset').hidden = !file;
      fitSliceTo(form, shape);
    } catch (error) {
      find(source, '.error').textContent = messageOf(error);
    }
  }

  const update = latestOnly(result, async (isCurrent) => {
    for (const file of nextImage.splice(0).slice(-1)) await open(file);
    const settings = readSettings(form);
    try {
      const drawn = await worker.call('draw', settings);
      showResult(result, settings, drawn);
      showError(form);
      result.classList.remove('outdated');
      if (!isCurrent()) return;
      const race = drawn.picture && (await worker.call('race', settings));
      if (!isCurrent()) return;
      showRace(result, race);
      if (race) find(view, '.memory').textContent = formatMemory(race.memory);
    } catch (error) {
      if (!isCurrent()) return;
      showError(form, messageOf(error));
      result.classList.add('outdated');
    }
  });

  function useImage(file: File | null): void {
    nextImage.push(file);
    update();
  }

  onFiles(view, ([file]) => useImage(file));
  find(source, '.reset').onclick = () => useImage(null);
  onEdit(form, () => {
    refreshControls(form);
    update();
  });
  suggestExpressions(form);
  refreshControls(form);
  update();
}
