import { boolean, readOptions, refuse } from '../base/arguments.js';
import { asTensor, type TensorLike } from '../convert/operands.js';
import { about, attributed, call } from '../runtime/call.js';
import type { Tensor } from '../tensor/tensor.js';
import { checkFitsHeap, namedTensors } from './bytes.js';
import { pack, unpack } from './deflate.js';
import { explainingFailure } from './lookalikes.js';
import { readNpy, writeNpy } from './npy-file.js';
import { fileBytes, sourceOfChunks } from './sources.js';
import { readZip, writeZip, type ZipEntry } from './zip.js';

/** The options of {@link toNpz}. */
export interface NpzOptions {
  /** Whether to deflate each array, as `numpy.savez_compressed` does. Default: false. */
  compress?: boolean;
}

/**
 * Reads the bytes of a NumPy .npy file: versions 1 to 3, in C or Fortran order and either byte order.
 * The result is contiguous.
 */
export function fromNpy(bytes: ArrayBufferLike | ArrayBufferView): Tensor {
  const file = sourceOfChunks([fileBytes(bytes)]);
  return explainingFailure(file, 'an .npy file', 'value', () => readNpy(file));
}

/** The bytes of a .npy file, as `numpy.save` writes them for a row-major array. */
export function toNpy(x: TensorLike): Uint8Array<ArrayBuffer> {
  return writeNpy(asTensor(x));
}

function arraysIn(bytes: unknown): ZipEntry[] {
  const file = fileBytes(bytes);
  const all = explainingFailure(sourceOfChunks([file]), 'an .npz file', 'value', () =>
    readZip(file),
  );
  // Desktop archivers add folders, and on a Mac a file of attributes for each file.
  const entries = all.filter(({ name }) => !/\/$|^__MACOSX\//.test(name));
  const other = entries.find(({ name }) => !name.endsWith('.npy'));
  if (other) refuse('each entry of the archive', 'an .npy file', other.name);
  checkFitsHeap(entries.reduce((sum, { size }) => sum + size, 0));
  // Of two with one name NumPy reads the last.
  return [...new Map(entries.map((entry) => [entry.name, entry])).values()];
}

/** Reads the bytes of a NumPy .npz archive, compressed or not, as tensors by name. */
export async function fromNpz(
  bytes: ArrayBufferLike | ArrayBufferView,
): Promise<Record<string, Tensor>> {
  const tensors: [string, Tensor][] = [];
  try {
    for (const entry of call('fromNpz', arraysIn, [bytes])) {
      const name = entry.name.slice(0, -'.npy'.length);
      const file = await unpack(entry).catch((error: unknown) => {
        throw attributed('fromNpz', error);
      });
      tensors.push([name, call('fromNpz', () => about('array', name, () => readNpy(file)))]);
    }
  } catch (error) {
    for (const [, tensor] of tensors) tensor.dispose();
    throw error;
  }
  return Object.fromEntries(tensors);
}

/** The bytes of an .npz archive. The tensors are read at once, so they need not outlast the call. */
export async function toNpz(
  tensors: Readonly<Record<string, TensorLike>>,
  options?: NpzOptions,
): Promise<Uint8Array<ArrayBuffer>> {
  const [files, compress] = call('toNpz', () => {
    const { compress = false } = readOptions(options, ['compress']);
    const written = namedTensors(tensors).map(([name, x]) => [name, writeNpy(x)] as const);
    return [written, boolean('compress', compress)] as const;
  });
  const entries: ZipEntry[] = [];
  for (const [name, file] of files) entries.push(await pack(`${name}.npy`, file, compress));
  return call('toNpz', writeZip, [entries]);
}
