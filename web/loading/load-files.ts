import * as sw from 'stridewise';
import { explain } from '../shared/explain.js';
import { messageOf } from '../shared/format.js';

export interface ModelFiles {
  model: File;
  /** Any of them may be its external data. */
  others: File[];
}

const MISSING_DATA = /the external data "(?<folder>.*\/)?(?<name>.*)": pass it/;

/**
 * Loads a model, and tells which of the other files it was given as `data`. A browser gives files
 * without their folders, so they are offered in each folder that the model turns out to name.
 */
export async function loadFiles(
  { model, others }: ModelFiles,
  { optimize = true } = {},
): Promise<{ graph: sw.Graph; data: File[] }> {
  const folders = new Set<string>();
  let data: File[] = [];
  for (;;) {
    const externalData = [...folders].flatMap((folder) =>
      data.map((file) => ({ path: folder + file.name, data: file })),
    );
    try {
      return { graph: await sw.loadOnnx(model, { externalData, optimize }), data };
    } catch (cause) {
      if (cause instanceof sw.UnsupportedModelError) throw cause;
      const { folder = '', name } = MISSING_DATA.exec(messageOf(cause))?.groups ?? {};
      if (!name) throw new Error(`${model.name} could not be opened. ${explain(cause)}`, { cause });
      const wanted = others.find((file) => file.name === name);
      if (!wanted || (folders.has(folder) && data.includes(wanted))) {
        throw new Error(`${model.name} keeps weights in ${name}. Choose the files together.`, {
          cause,
        });
      }
      folders.add(folder);
      // Most models have one such file. Asking for hundreds in turn would take too long.
      data = data.length === 0 ? [wanted] : others;
    }
  }
}
