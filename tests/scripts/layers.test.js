import assert from 'node:assert/strict';
import { test } from 'node:test';
import { crowdedFolders, cycles, layerViolations } from '../../scripts/lib/layers.js';

const check = (header) => layerViolations('src/ops/layout/pad.cpp', `#include ${header}\n`);

test('a folder may include itself, those above it and libraries', () => {
  for (const header of ['"ops/core/op.h"', '"base/error.h"', '"hwy/highway.h"', '<vector>']) {
    assert.deepEqual(check(header), []);
  }
});

test('a later folder and Emscripten are refused, however they are spelt', () => {
  for (const header of [
    '"graph/run/if.h"',
    '<graph/run/if.h>',
    '"ops/../onnx/import/node.h"',
    '<emscripten.h>',
  ]) {
    assert.deepEqual(check(header), [
      `src/ops/layout/pad.cpp: src/ops may not include ${header.slice(1, -1)}`,
    ]);
  }
});

test('a folder that is in no layer is refused', () => {
  assert.match(layerViolations('src/extra/new.h', '')[0], /is in none of base, /);
});

test('families, and the parts of the graph and of the importer, have an order too', () => {
  for (const [path, earlier, later] of [
    ['src/ops/layout/pad.cpp', 'ops/elementwise/cast.h', 'ops/indexing/at.h'],
    ['src/ops/layout/pad.cpp', 'kernels/sort/sort.h', 'ops/registry.h'],
    ['src/kernels/copy/copy.cpp', 'kernels/simd/simd.h', 'kernels/conv/conv.h'],
    ['src/graph/optimize/passes/a.cpp', 'graph/ir/program.h', 'graph/run/plan.h'],
    ['src/onnx/import/import.cpp', 'onnx/format/wire.h', 'onnx/ops/tables.h'],
  ]) {
    const found = layerViolations(path, `#include "${earlier}"\n#include "${later}"\n`);
    assert.deepEqual(
      found.map((message) => message.split(' ').at(-1)),
      [later],
    );
  }
});

test('the TypeScript has layers, which types obey too', () => {
  const importing = (path, from) => layerViolations(path, `import type { A } from '${from}';`);
  assert.deepEqual(importing('js/tensor/tensor.ts', '../runtime/core.js'), []);
  assert.deepEqual(importing('js/ort/session.ts', '../index.js'), []);
  assert.deepEqual(importing('js/tensor/tensor.ts', '../methods.js'), [
    'js/tensor/tensor.ts: js/tensor may not import ../methods.js',
  ]);
  assert.equal(importing('js/functions/core/read.ts', '../sort/sort.js').length, 1);
});

test('a cycle and a crowded folder are found', () => {
  const texts = new Map([
    ['js/a.ts', "import './b.js';"],
    ['js/b.ts', "export type { A } from './a.js';"],
    ['js/c.ts', "import './a.js';"],
  ]);
  assert.deepEqual(cycles(texts), ['a cycle: js/a.ts > js/b.ts > js/a.ts']);
  const files = Array.from({ length: 30 }, (_, i) => `src/ops/${i}.h`);
  assert.deepEqual(crowdedFolders(files), []);
  assert.match(crowdedFolders([...files, 'src/ops/more/a.h'])[0], /^src\/ops: has 31 entries/);
});
