// The compression of a zip entry, by the platform's streams. They speak gzip everywhere, which is the
// same data between a header and the checksum and size that a zip entry has too.

import { show, TensorError } from '../base/errors.js';
import type { Source } from '../base/source.js';
import { joinBytes, uints } from './bytes.js';
import { sourceOfChunks } from './sources.js';
import type { ZipEntry } from './zip.js';

const GZIP_HEADER = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0];
const GZIP_TRAILER_BYTES = 8;

/** A stream inflates each piece whole, to a thousand times its size at most. */
const PIECE_BYTES = 2 ** 14;

let crcTable: Int32Array | undefined;

function crc32(bytes: Uint8Array): number {
  const table = (crcTable ??= new Int32Array(256).map((_, entry) => {
    for (let bit = 0; bit < 8; bit++) entry = (entry >>> 1) ^ (entry & 1 ? 0xedb88320 : 0);
    return entry;
  }));
  let crc = -1;
  for (let i = 0; i < bytes.length; i++) crc = (crc >>> 8) ^ table[(crc ^ bytes[i]) & 255];
  return ~crc >>> 0;
}

/** What the stream makes of the parts; `undefined` if it fails, or gives more than `most` bytes. */
async function transformed(
  parts: readonly Uint8Array[],
  stream: CompressionStream | DecompressionStream,
  most: number,
): Promise<Uint8Array[] | undefined> {
  const [writer, reader] = [stream.writable.getWriter(), stream.readable.getReader()];
  const write = async (): Promise<void> => {
    for (const part of parts) {
      for (let at = 0; at < part.length; at += PIECE_BYTES) {
        await writer.write(part.slice(at, at + PIECE_BYTES));
      }
    }
    await writer.close();
  };
  // The reader meets the same failure.
  write().catch(() => undefined);
  const chunks: Uint8Array[] = [];
  try {
    for (let size = 0; size <= most; size += chunks[chunks.length - 1].length) {
      const { done, value } = await reader.read();
      if (done) return chunks;
      chunks.push(value);
    }
    await reader.cancel();
  } catch {
    // The data is damaged.
  }
  return undefined;
}

/** The entry's bytes, checked against its size and its checksum. */
export async function unpack({ name, stored, isDeflated, size, crc }: ZipEntry): Promise<Source> {
  if (!isDeflated && crc32(stored) === crc) return sourceOfChunks([stored]);
  const gzip = [Uint8Array.from(GZIP_HEADER), stored, uints(4, crc, size)];
  const chunks = isDeflated && (await transformed(gzip, new DecompressionStream('gzip'), size));
  if (chunks) return sourceOfChunks(chunks);
  throw new TensorError(
    'value',
    `${show(name)} is damaged: it does not match its size and checksum`,
  );
}

export async function pack(name: string, bytes: Uint8Array, compress: boolean): Promise<ZipEntry> {
  const chunks = compress && (await transformed([bytes], new CompressionStream('gzip'), Infinity));
  const stored = chunks
    ? joinBytes(chunks).subarray(GZIP_HEADER.length, -GZIP_TRAILER_BYTES)
    : bytes;
  return { name, stored, isDeflated: stored !== bytes, size: bytes.length, crc: crc32(bytes) };
}
