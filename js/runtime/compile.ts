// From a URL, a path or bytes to a compiled WebAssembly module.
import { readLocalFile } from '#platform';
import { tagOf } from '../base/errors.js';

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

/** The name of a feature that the module needs and this engine does not have. */
export function missingFeature(): string | undefined {
  if (typeof WebAssembly === 'undefined') return 'WebAssembly';
  // i32.const 0, i8x16.splat, drop
  if (!accepts([0x41, 0, 0xfd, 0x0f, 0x1a])) return 'WebAssembly SIMD128';
  // try, catch_all, end
  if (!accepts([0x06, 0x40, 0x19, 0x0b])) return 'WebAssembly exception handling';
  return undefined;
}

/** Rejects with an Error whose message is the cause alone. */
export async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (tagOf(source) === 'WebAssembly.Module') return source;
  if (!isLocation(source)) return WebAssembly.compile(source as BufferSource);

  const file = readLocalFile(source);
  if (file) return compile(await file);

  const response = await fetch(source);
  if (!response.ok) throw new Error(`the server answered with status ${response.status}`);
  // Streaming compiles during the download and lets a browser cache the machine code, but the
  // engine allows it for this content type alone.
  if (response.headers.get('content-type') === 'application/wasm') {
    return WebAssembly.compileStreaming(response);
  }
  const bytes = await response.arrayBuffer();
  if (/^\s*</.test(new TextDecoder().decode(bytes.slice(0, 256)))) {
    throw new Error('the server answered with an HTML page, as many do for a file that they lack');
  }
  return compile(bytes);
}
