import assert from 'node:assert/strict';
import { test } from 'node:test';
import { generatedPages } from '../../scripts/lib/generated-docs.js';
import { read } from './pages.js';

for (const [path, page] of await generatedPages()) {
  test(`${path} is current`, () => assert.ok(read(path) === page, 'run `npm run docs`'));
}
