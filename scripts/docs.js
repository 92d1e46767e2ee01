// Rewrites the generated parts of docs/. It needs the built package.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { downloadSize, isReleaseBuild } from './lib/download-size.js';
import { generatedPages } from './lib/generated-docs.js';
import { root } from './lib/run.js';

const download = isReleaseBuild() ? downloadSize() : undefined;
for (const [path, page] of await generatedPages(download)) writeFileSync(join(root, path), page);
