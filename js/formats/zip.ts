// The zip format, as far as .npz archives use it.

import { refuse } from '../base/arguments.js';
import { show, TensorError } from '../base/errors.js';
import { decodeText, encodeText } from '../runtime/text.js';
import { checkRanges, joinBytes, readUint, uints, type NamedRange } from './bytes.js';

export interface ZipEntry {
  name: string;
  /** The bytes as they are stored. */
  stored: Uint8Array;
  isDeflated: boolean;
  /** Of the bytes once they are inflated, as is the checksum. */
  size: number;
  crc: number;
}

const enum Signature {
  Local = 0x04034b50,
  Central = 0x02014b50,
  End = 0x06054b50,
  End64 = 0x06064b50,
  End64Locator = 0x07064b50,
}

const LOCAL_BYTES = 30;
const CENTRAL_BYTES = 46;
const END_BYTES = 22;
const LOCATOR_BYTES = 20;
const DEFLATE = 8;
const MOST_16 = 0xffff;
/** In place of a size or an offset: the true one is in the entry's zip64 field. */
const MOST_32 = 0xffffffff;

function damaged(reason: string): never {
  throw new TensorError('value', `the archive is truncated or damaged: ${reason}`);
}

/** Where the list of entries starts, and their count. */
function findDirectory(file: Uint8Array): [offset: number, count: number] {
  // A comment may follow the last record.
  const first = Math.max(file.length - END_BYTES - MOST_16, 0);
  let end = file.length - END_BYTES;
  while (end >= first && readUint(file, end, 4) !== Signature.End) end--;
  if (end < first) {
    if (readUint(file, 0, 4) === Signature.Local) damaged('it has no directory at its end');
    throw new TensorError(
      'value',
      file.length ? 'the file is not a zip archive' : 'the file is empty',
    );
  }
  if (readUint(file, end - LOCATOR_BYTES, 4) !== Signature.End64Locator) {
    return [readUint(file, end + 16, 4), readUint(file, end + 10, 2)];
  }
  const end64 = readUint(file, end - LOCATOR_BYTES + 8, 8);
  if (readUint(file, end64, 4) !== Signature.End64) damaged('its directory is not where it says');
  return [readUint(file, end64 + 48, 8), readUint(file, end64 + 32, 8)];
}

/** The values, with each that did not fit 32 bits taken from the zip64 field among `extra`. */
function widened(values: number[], extra: Uint8Array): number[] {
  let at = 0;
  while (at < extra.length && readUint(extra, at, 2) !== 1) at += 4 + readUint(extra, at + 2, 2);
  at -= 4;
  return values.map((value) => (value === MOST_32 ? readUint(extra, (at += 8), 8) : value));
}

/** The entries, checked to lie apart and inside the file. They are views of it. */
export function readZip(file: Uint8Array): ZipEntry[] {
  const [directory, count] = findDirectory(file);
  const entries: ZipEntry[] = [];
  const ranges: NamedRange[] = [];
  let at = directory;
  while (readUint(file, at, 4) === Signature.Central) {
    const field = (offset: number, width: number): number => readUint(file, at + offset, width);
    const nameEnd = at + CENTRAL_BYTES + field(28, 2);
    const extraEnd = nameEnd + field(30, 2);
    const name = decodeText(file.subarray(at + CENTRAL_BYTES, nameEnd));
    const method = field(10, 2);
    if (field(8, 2) & 1) throw new TensorError('value', `${show(name)} is encrypted`);
    if (method !== 0 && method !== DEFLATE) {
      throw new TensorError(
        'value',
        `${show(name)} is compressed by method ${method}, not deflate`,
      );
    }
    const sizes = [field(24, 4), field(20, 4), field(42, 4)];
    const [size, storedSize, local] = widened(sizes, file.subarray(nameEnd, extraEnd));
    if (readUint(file, local, 4) !== Signature.Local) damaged(`${show(name)} is not where it says`);
    const start =
      local + LOCAL_BYTES + readUint(file, local + 26, 2) + readUint(file, local + 28, 2);
    const end = start + storedSize;
    ranges.push({ name, start: local, end });
    const stored = file.subarray(start, end);
    entries.push({ name, stored, isDeflated: method === DEFLATE, size, crc: field(16, 4) });
    at = extraEnd + field(32, 2);
  }
  if (entries.length !== count) damaged(`it lists ${entries.length} of its ${count} entries`);
  checkRanges(ranges, directory);
  return entries;
}

/** The archive. It has no dates, so the same entries give the same bytes. */
export function writeZip(entries: readonly ZipEntry[]): Uint8Array<ArrayBuffer> {
  const [version, utf8Names, year1980] = [20, 0x800, 0x21];
  const parts: Uint8Array[] = [];
  const directory: Uint8Array[] = [];
  let offset = 0;
  for (const { name, stored, isDeflated, size, crc } of entries) {
    const text = encodeText(name);
    if (text.length > MOST_16) refuse('each name', `at most ${MOST_16} bytes`, name);
    const common = joinBytes([
      uints(2, version, utf8Names, isDeflated ? DEFLATE : 0, 0, year1980),
      uints(4, crc, stored.length, size),
      uints(2, text.length, 0),
    ]);
    parts.push(uints(4, Signature.Local), common, text, stored);
    directory.push(uints(4, Signature.Central), uints(2, version), common);
    directory.push(uints(2, 0, 0, 0), uints(4, 0, offset), text);
    offset += LOCAL_BYTES + text.length + stored.length;
  }
  const list = joinBytes(directory);
  const { length: count } = entries;
  if (count >= MOST_16 || offset + list.length >= MOST_32) {
    throw new TensorError('memory', `an archive holds under ${MOST_16} tensors and under 4 GiB`);
  }
  const end = [uints(4, Signature.End, 0), uints(2, count, count), uints(4, list.length, offset)];
  return joinBytes([...parts, list, ...end, uints(2, 0)]);
}
