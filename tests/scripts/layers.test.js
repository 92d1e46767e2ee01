import assert from 'node:assert/strict';
import { test } from 'node:test';
import { layerViolations } from '../../scripts/lib/layers.js';

const check = (header) => layerViolations('src/ops/layout/pad.cpp', `#include ${header}\n`);

test('a folder may include itself, those above it and libraries', () => {
  for (const header of ['"ops/core/op.h"', '"base/error.h"', '"hwy/highway.h"', '<vector>']) {
    assert.deepEqual(check(header), []);
  }
});

test('a later folder and Emscripten are refused, however they are spelt', () => {
  for (const header of ['"graph/run/if.h"', '<graph/run/if.h>', '"ops/../onnx/import/node.h"', '<emscripten.h>']) {
    assert.deepEqual(check(header), [
      `src/ops/layout/pad.cpp: src/ops may not include ${header.slice(1, -1)}`,
    ]);
  }
});

test('a folder that is in no layer is refused', () => {
  assert.match(layerViolations('src/extra/new.h', '')[0], /is in none of base, /);
});
