import * as sw from 'stridewise';
import { messageOf } from '../shared/format.js';

const MISSING_DATA = /the external data "(?<folder>.*\/)?(?<name>.*)": pass it/;

/**
 * Loads a model with `others` as its external data. A browser gives files without their folders,
 * so they are offered in each folder that the model turns out to name.
 */
export async function loadFiles(
  model: File,
  others: File[],
  { optimize }: { optimize: boolean },
): Promise<sw.Graph> {
  const folders = [''];
  for (;;) {
    const externalData = folders.flatMap((folder) =>
      others.map((data) => ({ path: folder + data.name, data })),
    );
    try {
      return await sw.loadOnnx(model, { externalData, optimize });
    } catch (error) {
      const { folder = '', name } = MISSING_DATA.exec(messageOf(error))?.groups ?? {};
      if (!name) throw error;
      if (folders.includes(folder)) {
        throw new Error(`This model keeps weights in ${name}. Choose the files together.`, {
          cause: error,
        });
      }
      folders.push(folder);
    }
  }
}
