import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { root } from '../../scripts/lib/run.js';
import { linksOf, pages, prose } from './pages.js';

/** As GitHub makes them: a repeated heading gets a number. */
function anchorsOf(path) {
  const slugs = [...prose(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, i) => {
    const repeats = slugs.slice(0, i).filter((earlier) => earlier === slug).length;
    return repeats ? `${slug}-${repeats}` : slug;
  });
}

function resolves(path, link) {
  const [file, anchor] = link.split('#');
  const target = file ? join(dirname(path), file) : path;
  return existsSync(join(root, target)) && (!anchor || anchorsOf(target).includes(anchor));
}

for (const path of pages) {
  test(`the relative links of ${path} resolve`, () => {
    assert.deepEqual(
      linksOf(path).filter((link) => !resolves(path, link)),
      [],
    );
  });
}
