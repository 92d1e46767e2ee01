// A user's project outside the checkout, with the packed tarball installed.
import { cpSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { root } from '../../scripts/lib/run.js';
import { installTarball } from '../package/install.js';

export const pageOf = (script, head = '') =>
  `<!doctype html><link rel="icon" href="data:," />${head}<output></output>${script}`;

export const moduleScript = (src) => `<script type="module" src="${src}"></script>`;

export const importMap = (imports) =>
  `<script type="importmap">${JSON.stringify({ imports })}</script>`;

/** It has no ONNX Runtime, so a bundler fails on any import of one that is not swapped. */
export function createApp() {
  const { project, tarball } = installTarball();
  cpSync(join(root, 'tests/ort/app'), project, { recursive: true });
  cpSync(join(root, 'tests/support/pipelines/jobs.js'), join(project, 'jobs.js'));
  return {
    project,
    tarball,
    write: (name, content) => writeFileSync(join(project, name), content),
    plugins: createRequire(join(project, '/'))('stridewise/ort/plugins'),
  };
}
