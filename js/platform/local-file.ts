// Node only: files on disk, read by range so that no copy of a whole model is ever in memory.
import { closeSync, openSync, readSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { MAX_READS_OF_FILE } from '../base/constants.generated.js';
import type { OpenedFile, Source } from '../base/source.js';

/** Node takes the length of one read as an int32. */
const MOST_BYTES_PER_READ = 2 ** 30;

function sourceOfFile(path: string): Source {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error('it is not a regular file');
  return {
    size: stats.size,
    // A model may have a file for each of thousands of weights, so none is kept open.
    read(offset, target) {
      const descriptor = openSync(path, 'r');
      try {
        for (let done = 0; done < target.length;) {
          const part = target.subarray(done, done + MOST_BYTES_PER_READ);
          const count = readSync(descriptor, part, 0, part.length, offset + done);
          if (count === 0) throw new Error('it shrank while it was read');
          done += count;
        }
      } finally {
        closeSync(descriptor);
      }
    },
  };
}

function requireInside(folder: string, path: string): string {
  const way = relative(folder, path);
  if (way.split(sep)[0] !== '..' && !isAbsolute(way)) return path;
  throw new Error("it lies outside the model's folder; to allow that, pass it in externalData");
}

/** A model can spell one file's name in any number of ways, and must not multiply it so. */
function withBoundedReads(source: Source): Source {
  let unread = MAX_READS_OF_FILE * source.size;
  return {
    size: source.size,
    read(offset, target) {
      unread -= target.length;
      if (unread < 0)
        throw new Error(`its tensors overlap more than ${MAX_READS_OF_FILE} times over`);
      source.read(offset, target);
    },
  };
}

export function openPath(path: string): OpenedFile {
  const opened = new Map<string, Source>();
  return {
    ...sourceOfFile(path),
    openBeside(name) {
      const folder = realpathSync(dirname(path));
      // Checked as written, so that an error tells nothing of other folders, and again for links.
      const written = requireInside(folder, resolve(folder, name));
      const real = realpathSync(written);
      // In the Hugging Face cache, the model and its data are both links into one folder of blobs.
      if (dirname(real) !== dirname(realpathSync(path))) requireInside(folder, real);
      const source = opened.get(real) ?? withBoundedReads(sourceOfFile(real));
      opened.set(real, source);
      return source;
    },
  };
}
