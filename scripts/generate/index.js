import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../lib/run.js';
import { encoderSources } from './encoders.js';
import { exportSources } from './exports.js';

/** Writes the *.generated.ts files of js/, which git ignores. It needs no compiler. */
export function generateSources() {
  for (const [path, body] of Object.entries({ ...encoderSources(), ...exportSources() })) {
    const file = join(root, path);
    const text = `// Written by scripts/generate.\n${body}`;
    // An unchanged file keeps its time, so that the types are not emitted again.
    if (!existsSync(file) || readFileSync(file, 'utf8') !== text) writeFileSync(file, text);
  }
}
