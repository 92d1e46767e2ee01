// From a URL, a path or bytes to a compiled WebAssembly module, for what this engine has.
import { readLocalFile } from '#platform';
import { tagOf } from '../base/errors.js';

import { applyVariant, type Variant } from './variants.js';

export type WasmSource = string | URL | ArrayBuffer | ArrayBufferView | WebAssembly.Module;

export const isLocation = (value: unknown): value is string | URL =>
  typeof value === 'string' || tagOf(value) === 'URL';

export const isWasmSource = (value: unknown): value is WasmSource =>
  isLocation(value) ||
  ArrayBuffer.isView(value) ||
  tagOf(value) === 'ArrayBuffer' ||
  tagOf(value) === 'WebAssembly.Module';

/** Whether the engine accepts a module whose one function, of no arguments, has this code. */
function accepts(code: number[]): boolean {
  const header = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
  const declaration = [1, 4, 1, 0x60, 0, 0, 3, 2, 1, 0];
  const body = [0, ...code, 0x0b];
  const codeSection = [10, body.length + 2, 1, body.length, ...body];
  return WebAssembly.validate(new Uint8Array([...header, ...declaration, ...codeSection]));
}

/** i32.const 0, i8x16.splat */
const VECTOR = [0x41, 0, 0xfd, 0x0f];

/** The name of a feature that the module needs and this engine does not have. */
export function missingFeature(): string | undefined {
  if (typeof WebAssembly === 'undefined') return 'WebAssembly';
  // A vector, drop
  if (!accepts([...VECTOR, 0x1a])) return 'WebAssembly SIMD128';
  // try, catch_all, end
  if (!accepts([0x06, 0x40, 0x19, 0x0b])) return 'WebAssembly exception handling';
  return undefined;
}

export function hasRelaxedSimd(): boolean {
  // Three vectors, f32x4.relaxed_madd, drop
  return accepts([...VECTOR, ...VECTOR, ...VECTOR, 0xfd, 0x85, 0x02, 0x1a]);
}

/** Bytes that are ours to edit. */
async function read(source: WasmSource): Promise<Uint8Array> {
  if (ArrayBuffer.isView(source)) {
    return new Uint8Array(source.buffer, source.byteOffset, source.byteLength).slice();
  }
  if (!isLocation(source)) return new Uint8Array(source as ArrayBuffer).slice();

  const file = readLocalFile(source);
  if (file) return file;

  const response = await fetch(source);
  if (!response.ok) throw new Error(`the server answered with status ${response.status}`);
  const bytes = new Uint8Array(await response.arrayBuffer());
  if (/^(\xef\xbb\xbf)?\s*</.test(String.fromCharCode(...bytes.subarray(0, 256)))) {
    throw new Error('the server answered with an HTML page, as many do for a file that they lack');
  }
  return bytes;
}

/**
 * Gives the module and the variant that it is: one that comes compiled is plain. Rejects with an
 * Error whose message is the cause alone.
 */
export async function compile(
  source: WasmSource,
  wanted: Variant,
): Promise<[WebAssembly.Module, Variant]> {
  if (tagOf(source) === 'WebAssembly.Module') return [source, { relaxed: false }];
  const bytes = await read(source);
  const variant = applyVariant(bytes, wanted);
  return [await WebAssembly.compile(bytes as BufferSource), variant];
}
