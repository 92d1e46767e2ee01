// Rewrites the generated parts of docs/. It needs the built package.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generatedPages } from './lib/generated-docs.js';
import { root } from './lib/run.js';

for (const [path, page] of await generatedPages()) writeFileSync(join(root, path), page);
