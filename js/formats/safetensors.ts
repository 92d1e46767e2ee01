// The length of a JSON header, the header, and the elements of each tensor.

import { count, listOf, readOptions, record, refuse } from '../base/arguments.js';
import { DTYPES, MAX_RANK } from '../base/constants.generated.js';
import { itemSize, sizeOf, type DType } from '../base/dtypes.js';
import { show, showList, TensorError } from '../base/errors.js';
import { MAX_HEADER_BYTES } from '../base/limits.js';
import { bytesOf } from '../base/typed-array.js';
import { floatOfBits } from '../convert/elements.js';
import { heapView, locate } from '../convert/from-heap.js';
import { allocate, cast, upload } from '../convert/into-heap.js';
import type { TensorLike } from '../convert/operands.js';
import { about } from '../runtime/call.js';
import { heap } from '../runtime/heap.js';
import { decodeText, encodeText } from '../runtime/text.js';
import type { Tensor } from '../tensor/tensor.js';
import {
  checkFitsHeap,
  checkRanges,
  joinBytes,
  namedTensors,
  readUint,
  uints,
  type NamedRange,
} from './bytes.js';
import { explainingFailure } from './lookalikes.js';
import { fileBytes, sourceOfChunks } from './sources.js';

/** The options of {@link toSafetensors}. */
export interface SafetensorsOptions {
  /** Strings to store in the header, such as `{ format: 'pt' }`. */
  metadata?: Readonly<Record<string, string>>;
}

const LENGTH_BYTES = 8;
const METADATA = '__metadata__';

/** 'F32' for float32. */
function codeOf(dtype: DType): string {
  return dtype === 'bool' ? 'BOOL' : `${dtype[0].toUpperCase()}${8 * itemSize(dtype)}`;
}

/** The floats that are read as float32: the bytes of one, and its value. */
const NARROW_FLOATS: Record<string, [width: number, decode: (bits: number) => number]> = {
  BF16: [2, (bits) => floatOfBits(bits, 8, 7)],
  F8_E5M2: [1, (bits) => floatOfBits(bits, 5, 2)],
  // It has no infinities: its last exponent holds more numbers, and one NaN.
  F8_E4M3: [1, (bits) => ((bits & 127) === 127 ? NaN : floatOfBits(bits, 4, 3, false))],
};

interface Stored extends NamedRange {
  code: string;
  dtype: DType;
  shape: number[];
}

function readHeader(file: Uint8Array): [header: Record<string, unknown>, data: Uint8Array] {
  const length = readUint(file, 0, LENGTH_BYTES);
  const end = LENGTH_BYTES + length;
  if (length >= 2 ** 32)
    throw new TensorError('value', 'the file is not in the safetensors format');
  if (end > file.length) {
    throw new TensorError(
      'value',
      `the file is truncated: its header lacks ${end - file.length} bytes`,
    );
  }
  if (length > MAX_HEADER_BYTES) {
    throw new TensorError('memory', `the header is past the limit of ${MAX_HEADER_BYTES} bytes`);
  }
  let header: unknown;
  try {
    header = JSON.parse(decodeText(file.subarray(LENGTH_BYTES, end)));
  } catch {
    throw new TensorError('value', 'the header is not valid JSON');
  }
  return [record('the header', header), file.subarray(end)];
}

function readEntry(name: string, entry: unknown): Stored {
  const { dtype: given, shape: sizes, data_offsets: offsets } = record('its entry', entry);
  const code = typeof given === 'string' ? given : refuse('its dtype', 'a string', given);
  const narrow = Object.hasOwn(NARROW_FLOATS, code) ? NARROW_FLOATS[code] : undefined;
  const dtype = narrow ? 'float32' : DTYPES.find((each) => codeOf(each) === code);
  if (!dtype) throw new TensorError('value', `the dtype ${show(code)} is not supported`);
  const shape = listOf('its shape', sizes, (size) => count('each size', size));
  const range = listOf('data_offsets', offsets, (offset) => count('each offset', offset));
  const [start, end] = range;
  const bytes = sizeOf(shape) * (narrow?.[0] ?? itemSize(dtype));
  if (range.length !== 2 || end - start !== bytes) {
    const needed = `${code} ${showList(shape.slice(0, MAX_RANK))} takes ${bytes} bytes`;
    throw new TensorError('value', `${needed}, but its offsets are ${showList(range.slice(0, 3))}`);
  }
  return { name, start, end, code, dtype, shape };
}

const valuesByCode = new Map<string, Float32Array>();

function widen(bytes: Uint8Array, code: string, shape: readonly number[]): Tensor {
  const [width, decode] = NARROW_FLOATS[code];
  const values = valuesByCode.get(code) ?? new Float32Array(256 ** width).map((_, i) => decode(i));
  valuesByCode.set(code, values);
  const [tensor, address] = allocate('float32', shape);
  const floats = new Float32Array(heap(), address, sizeOf(shape));
  for (let i = 0; i < floats.length; i++) {
    floats[i] = values[width === 1 ? bytes[i] : bytes[2 * i] | (bytes[2 * i + 1] << 8)];
  }
  return tensor;
}

function readTensors(file: Uint8Array): Record<string, Tensor> {
  const [header, data] = readHeader(file);
  const entries = Object.entries(header)
    .filter(([name]) => name !== METADATA)
    .map(([name, entry]) => about('tensor', name, () => readEntry(name, entry)));
  checkRanges(entries, data.length);
  checkFitsHeap(
    entries.reduce((sum, { dtype, shape }) => sum + sizeOf(shape) * itemSize(dtype), 0),
  );
  const read = ({ start, end, code, dtype, shape }: Stored): Tensor => {
    const bytes = data.subarray(start, end);
    return code === codeOf(dtype) ? upload(bytes, dtype, shape) : widen(bytes, code, shape);
  };
  return Object.fromEntries(
    entries.map((entry) => [entry.name, about('tensor', entry.name, () => read(entry))]),
  );
}

/** Reads the bytes of a safetensors file as tensors by name. bfloat16 and 8-bit floats become float32. */
export function fromSafetensors(bytes: ArrayBufferLike | ArrayBufferView): Record<string, Tensor> {
  const file = fileBytes(bytes);
  return explainingFailure(sourceOfChunks([file]), 'a safetensors file', 'value', () =>
    readTensors(file),
  );
}

/** The bytes of a safetensors file. */
export function toSafetensors(
  tensors: Readonly<Record<string, TensorLike>>,
  options?: SafetensorsOptions,
): Uint8Array<ArrayBuffer> {
  const { metadata } = readOptions(options, ['metadata']);
  const header = new Map<string, unknown>();
  if (metadata !== undefined) {
    const strings = { ...record('metadata', metadata) };
    for (const value of Object.values(strings)) {
      if (typeof value !== 'string') refuse('each value of metadata', 'a string', value);
    }
    header.set(METADATA, strings);
  }
  // With the widest first, each is aligned for a reader that maps the file.
  const named = namedTensors(tensors).sort(([, a], [, b]) => itemSize(b.dtype) - itemSize(a.dtype));
  let end = 0;
  for (const [name, { dtype, shape, size }] of named) {
    if (name === METADATA) refuse('each name', 'other than the one that the format keeps', name);
    const offsets = [end, (end += size * itemSize(dtype))];
    header.set(name, { dtype: codeOf(dtype), shape, data_offsets: offsets });
  }
  const text = encodeText(JSON.stringify(Object.fromEntries(header)));
  const spaces = encodeText(' '.repeat(-text.length & 7));
  // Copying may move the heap, so it comes before the first view is taken.
  const dense = named.map(([, x]) => (locate(x) ? x : cast(x)));
  const length = uints(LENGTH_BYTES, text.length + spaces.length);
  return joinBytes([length, text, spaces, ...dense.map((x) => bytesOf(heapView(x)))]);
}
