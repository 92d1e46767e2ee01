import { existsSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { cache } from '../../scripts/lib/toolchain.js';
import { skipUnless } from './needs.js';

const REPOSITORY = 'Xenova/all-MiniLM-L6-v2';
const FILES = [
  'onnx/model.onnx',
  'onnx/model_quantized.onnx',
  'tokenizer.json',
  'tokenizer_config.json',
];

/** Where the files are kept, under the paths that they have on the Hugging Face hub. */
export const miniLmFolder = join(cache, 'models', REPOSITORY);

/** Downloads the files that are not there yet, and gives their folder. */
export async function downloadMiniLm() {
  for (const file of FILES) {
    const path = join(miniLmFolder, file);
    if (existsSync(path)) continue;
    const url = `https://huggingface.co/${REPOSITORY}/resolve/main/${file}`;
    const response = await fetch(url);
    if (!response.ok) throw new Error(`${url} answered ${response.status}`);
    // Test files run side by side, so none may see half a download.
    const partial = `${path}.${process.pid}.part`;
    await mkdir(dirname(path), { recursive: true });
    await writeFile(partial, response.body);
    await rename(partial, path);
  }
  return miniLmFolder;
}

/** The `skip` option of a test that needs the files. Downloads them first. */
export const skipWithoutMiniLm = () =>
  downloadMiniLm().then(
    () => false,
    (error) => skipUnless(false, `${REPOSITORY} could not be downloaded: ${error.message}`),
  );
