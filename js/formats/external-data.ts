// The files that hold a model's weights.

import { listOf, record, refuse } from '../base/arguments.js';
import { show, showLocation } from '../base/errors.js';
import type { OpenedFile, Source } from '../base/source.js';
import { openFile, reportingFailures } from './download.js';
import { refuseText } from './lookalikes.js';

const withoutDotSlash = (name: string): string => name.replace(/^\.\//, '');
const withoutQuery = (location: string): string => location.replace(/[?#].*/, '');

/** Each file's name and its data. A bare name has none, and is its own location. */
export type ExternalEntries = [name: string, data?: unknown][];

export function externalEntries(externalData: unknown = {}): ExternalEntries {
  if (!Array.isArray(externalData)) return Object.entries(record('externalData', externalData));
  return listOf('externalData', externalData, (entry) => {
    if (typeof entry === 'string') return [entry];
    const { path, data } = record('each entry of externalData', entry);
    return [typeof path === 'string' ? path : refuse('each path', 'a string', path), data];
  });
}

function checkedWeights(name: string, file: OpenedFile): OpenedFile {
  const from = file.location ? ` at ${showLocation(file.location)}` : '';
  refuseText(`the external data ${show(showLocation(name))}${from}`, file);
  return file;
}

/** Where a relative name lies beside the model, if the model lies in a folder. */
function beside({ location = '' }: OpenedFile, name: string): string | undefined {
  const folder = /^(?!data:|blob:).*[/\\]/.exec(withoutQuery(location))?.[0];
  return folder && !/^([a-z]+:|[/\\])/i.test(name) ? folder + name : undefined;
}

/** The files by name. */
export async function fetchExternal(
  entries: ExternalEntries,
  model: OpenedFile,
  signal: AbortSignal | undefined,
): Promise<Map<string, OpenedFile>> {
  const files = new Map<string, OpenedFile>();
  for (const entry of entries) {
    const [name, data] = entry;
    const open = async (file: unknown): Promise<OpenedFile> =>
      checkedWeights(name, await openFile(`externalData ${show(name)}`, file, { signal }));
    if (entry.length > 1) {
      files.set(withoutDotSlash(name), await open(data));
      continue;
    }
    // ONNX means a name beside the model; onnxruntime-web takes it from the page or the process.
    const near = beside(model, name);
    const file = await open(near ?? name).catch(async (error: unknown) => {
      if (near) return open(name).catch(() => Promise.reject(error));
      throw error;
    });
    const baseName = withoutQuery(name).replace(/.*[/\\]/, '');
    if (!files.has(baseName)) files.set(baseName, file);
    files.set(withoutDotSlash(name), file);
  }
  return files;
}

/** The file that the model calls `name`. */
export function openExternal(
  name: string,
  given: Map<string, OpenedFile>,
  model: OpenedFile,
): Source {
  return reportingFailures(`the external data ${show(name)}`, () => {
    const file = given.get(withoutDotSlash(name));
    if (file) return file;
    if (!model.openBeside) throw new Error('pass it in externalData');
    return checkedWeights(name, model.openBeside(name));
  });
}
