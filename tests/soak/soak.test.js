import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as sw from 'stridewise';
import { soak, WORKLOADS } from './soak.js';

for (const [name, workload] of Object.entries(WORKLOADS)) {
  const count = Math.max(workload.count / 50, 50);
  test(`memory settles over ${count} ${name}`, () => soak(workload, count));
}

test('a slow leak is found, though it holds no tensor and the heap has room for it', async () => {
  const held = [];
  const step = () => void held.push(sw.graph({ x: {} }, ({ x }) => ({ y: x.exp() })));
  await assert.rejects(soak({ prepare: () => ({ step, held }) }, 300), /kept receding/);
});
