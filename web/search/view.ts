import { find, onEdit, setHidden, suggestions } from '../shared/dom.js';
import { formatCount, formatMemory, formatNumber, messageOf } from '../shared/format.js';
import { highlight } from '../shared/highlight.js';
import { latestOnly } from '../shared/latest-only.js';
import { keepForm, recall, remember } from '../shared/remember.js';
import { Stopped, WorkerClient } from '../shared/worker-client.js';
import { mountModelPanel } from './model-panel.js';
import { offerCutHits, showRanking } from './results.js';
import { PASSAGES, QUERIES } from './samples.js';
import './view.css';
import markup from './view.html?raw';
import type { SearchApi } from './worker.js';

const CODE = `const model = await sw.loadOnnx('model_quantized.onnx');
const { last_hidden_state } = model.run({ input_ids, attention_mask, token_type_ids });
const query = last_hidden_state.at(0).mean({ axis: 0 }).normalize();
const { values, indices } = passages.matmul(query).topk(10);`;

const SAMPLES = PASSAGES.join('\n');

function showPassageCount(
  view: HTMLElement,
  count: number,
  { pending = 0, truncated = 0 } = {},
): void {
  const all = formatCount(count, 'passage');
  find(view, '.passage-count').textContent =
    truncated > 0 ? `${all}, ${formatNumber(truncated)} too long to be read in full` : all;
  find(view, '.partial').textContent =
    pending > 0 ? `Not final: ${formatNumber(count - pending)} of ${all} read so far…` : '';
}

export function mountSearch(view: HTMLElement): void {
  view.innerHTML = markup;
  const results = find<HTMLFormElement>(view, '.results');
  const queryBox = find<HTMLInputElement>(view, '[name=query]');
  const passageBox = find<HTMLTextAreaElement>(view, 'textarea');
  const worker = new WorkerClient<SearchApi>(
    () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
  );

  const update = latestOnly(results, async () => {
    const query = queryBox.value.trim();
    const passages = passageBox.value
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
    setHidden(find(view, '.samples'), passageBox.value === SAMPLES, passageBox);
    try {
      const found = worker.isOpen ? await worker.call('search', { query, passages }) : undefined;
      const hint = query ? 'Add some passages to search.' : 'Type a query to rank the passages.';
      showRanking(results, found ? (found.ranking ?? hint) : 'Load the model to start searching.');
      showPassageCount(view, passages.length, found);
      find(view, '.memory').textContent = found ? formatMemory(found.memory) : '';
      find(results, '.error').textContent = '';
      if (found?.pending) update();
    } catch (error) {
      if (error instanceof Stopped) return;
      find(results, '.error').textContent = messageOf(error);
      showRanking(results, 'Nothing could be ranked.');
      showPassageCount(view, passages.length);
    }
  });

  function usePassages(): void {
    find(view, '.unkept').textContent = remember('search.passages', passageBox.value)
      ? ''
      : 'The browser will not keep these passages for your next visit.';
    update();
  }

  passageBox.value = recall('search.passages') ?? SAMPLES;
  queryBox.value = QUERIES[0];
  keepForm('search', results);
  find(view, '.chips').append(...suggestions(queryBox, QUERIES));
  find(view, '.code').append(...highlight(CODE));
  find(view, '.samples').onclick = () => {
    // As an edit, so that Undo brings the visitor's own passages back.
    passageBox.focus();
    passageBox.select();
    document.execCommand('insertText', false, SAMPLES);
  };
  passageBox.addEventListener('input', usePassages);
  onEdit(results, update);
  for (const type of ['resize', 'hashchange']) {
    addEventListener(type, () => offerCutHits(find(view, '.hits')));
  }
  mountModelPanel(view, worker, update);
  update();
}
