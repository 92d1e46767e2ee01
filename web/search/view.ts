import { find, onEdit, suggestions } from '../shared/dom.js';
import { formatCount, formatMemory, formatNumber, messageOf } from '../shared/format.js';
import { highlight } from '../shared/highlight.js';
import { latestOnly } from '../shared/latest-only.js';
import { Stopped, WorkerClient } from '../shared/worker-client.js';
import { mountModelPanel } from './model-panel.js';
import { showRanking } from './results.js';
import { PASSAGES, QUERIES } from './samples.js';
import './view.css';
import markup from './view.html?raw';
import type { SearchApi } from './worker.js';

const CODE = `const model = await sw.loadOnnx('model_quantized.onnx');
const { last_hidden_state } = model.run({ input_ids, attention_mask, token_type_ids });
const query = last_hidden_state.at(0).mean({ axis: 0 }).normalize();
const { values, indices } = passages.matmul(query).topk(10);`;

function describePassages(count: number, { pending = 0, truncated = 0 } = {}): string {
  const all = formatCount(count, 'passage');
  if (pending > 0) return `Embedding: ${formatNumber(count - pending)} of ${all}…`;
  return truncated > 0 ? `${all}, ${formatNumber(truncated)} too long to be read in full` : all;
}

export function mountSearch(view: HTMLElement): void {
  view.innerHTML = markup;
  const results = find<HTMLFormElement>(view, '.results');
  const queryBox = find<HTMLInputElement>(view, '[name=query]');
  const passageBox = find<HTMLTextAreaElement>(view, 'textarea');
  const worker = new WorkerClient<SearchApi>(
    () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
  );
  let ready = false;

  const update = latestOnly(results, async () => {
    const query = queryBox.value.trim();
    const passages = passageBox.value
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
    try {
      const found = ready ? await worker.call('search', { query, passages }) : undefined;
      const hint = query ? 'Add some passages to search.' : 'Type a query to rank the passages.';
      showRanking(results, found ? (found.ranking ?? hint) : 'Load the model to start searching.');
      find(view, '.passage-count').textContent = describePassages(passages.length, found);
      find(view, '.memory').textContent = found ? formatMemory(found.memory) : '';
      find(results, '.error').textContent = '';
      if (found?.pending) update();
    } catch (error) {
      if (!(error instanceof Stopped)) find(results, '.error').textContent = messageOf(error);
    }
  });

  passageBox.value = PASSAGES.join('\n');
  queryBox.value = QUERIES[0];
  find(view, '.chips').append(...suggestions(queryBox, QUERIES));
  find(view, '.code').append(...highlight(CODE));
  passageBox.addEventListener('input', update);
  onEdit(results, update);
  mountModelPanel(view, worker, (isReady) => {
    ready = isReady;
    update();
  });
}
