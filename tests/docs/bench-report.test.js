import assert from 'node:assert/strict';
import { test } from 'node:test';
import { headlines, losses, summary } from '../../bench/report/summaries.js';

const row = (name, ours, peer) => ({
  name,
  values: { stridewise: ours, 'onnxruntime-web': peer },
  faults: {},
});
const rows = [row('won', 1, 8), row('lost', 2, 1)];
const table = { id: 'models', title: 'Models', unit: 'ms', target: { least: 1 }, rows };
const run = { engine: 'Node 20', machine: 'a test', tables: [table] };
const bodyOf = (text) => text.split('--- |\n').at(-1);

test('a headline is the geometric mean of its table', () => {
  assert.equal(bodyOf(headlines(run)), '| 2 model runs | onnxruntime-web | 2.0× as fast |');
});

test('the summary and the list of losses both show a lost row', () => {
  assert.equal(bodyOf(summary([run])), '| Models | geometric mean 2.00×, lowest 0.50× |');
  assert.equal(bodyOf(losses([run])), '| Models | `lost` | Node 20 | onnxruntime-web | 0.50× |');
});
