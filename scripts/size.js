// Prints what a browser downloads, and fails if that is over the budget. Build first.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { main, root, ScriptError } from './lib/run.js';

const BUDGET_BYTES = 400_000;

await main(() => {
  let total = 0;
  for (const file of ['dist/stridewise.wasm', 'dist/browser.js']) {
    const bytes = readFileSync(join(root, file));
    const gzipped = gzipSync(bytes, { level: 9 }).length;
    console.log(`${file}: ${bytes.length} bytes, ${gzipped} gzipped`);
    total += gzipped;
  }
  console.log(`Download: ${total} bytes gzipped, of ${BUDGET_BYTES} allowed`);
  if (total > BUDGET_BYTES) throw new ScriptError('The download is over its budget');
});
