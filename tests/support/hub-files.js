import { existsSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { cache } from '../../scripts/lib/toolchain.js';
import { skipUnless } from './needs.js';

/** Where files are kept, under their repository and the path that they have on the Hugging Face hub. */
export const hubFolder = join(cache, 'models');

/** Downloads the files that are not there yet, and gives their folder. */
export async function downloadFiles(repository, files) {
  for (const file of files) {
    const path = join(hubFolder, repository, file);
    if (existsSync(path)) continue;
    const url = `https://huggingface.co/${repository}/resolve/main/${file}`;
    const response = await fetch(url);
    if (!response.ok) throw new Error(`${url} answered ${response.status}`);
    // Test files run side by side, so none may see half a download.
    const partial = `${path}.${process.pid}.part`;
    await mkdir(dirname(path), { recursive: true });
    await writeFile(partial, response.body);
    await rename(partial, path);
  }
  return join(hubFolder, repository);
}

/** The `skip` option of a test that needs the files. Downloads them first. */
export const skipWithoutFiles = (repository, files) =>
  downloadFiles(repository, files).then(
    () => false,
    (error) => skipUnless(false, `${repository} could not be downloaded: ${error.message}`),
  );
