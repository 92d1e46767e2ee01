/* eslint-disable prefer-rest-params -- see surplus.ts */
import createCore from '#glue';
import { defaultWasmUrl } from '#platform';
import { integer, readOptions, refuse } from '../base/arguments.js';
import { TensorError } from '../base/errors.js';
import { refuseAfterOptions } from './surplus.js';
import { compile, isLocation, isWasmSource, missingFeature, type WasmSource } from './compile.js';
import { attach, type Core } from './core.js';
import { call } from './lifetime.js';

/** A `WebAssembly.Module`, a name that Node's types lack. */
type CompiledModule = object;

/** Options of {@link init}. */
export interface InitOptions {
  /**
   * The wasm file's URL (or, in Node, its path), its bytes, or the compiled module.
   * By default, the file that comes with the package.
   */
  wasm?: string | URL | ArrayBuffer | ArrayBufferView | CompiledModule;
  /** The most that the wasm heap may grow to, in bytes: from 4 MiB to 4 GiB, the default. */
  maxBytes?: number;
}

const PAGE_BYTES = 2 ** 16;
/** INITIAL_MEMORY in cmake/Wasm.cmake. */
const MIN_BYTES = 2 ** 22;
const MAX_BYTES = 2 ** 32;

let started: { done: Promise<void>; maxBytes: number } | undefined;

/**
 * Loads the WebAssembly module. Await it before any other call. Later calls share the first one's
 * result; after a failure, the next call tries again.
 */
export async function init(options?: InitOptions): Promise<void> {
  refuseAfterOptions('init', arguments, 1);
  const { wasm, maxBytes } = call('init', () => checkOptions(options));
  started ??= {
    maxBytes: maxBytes ?? MAX_BYTES,
    done: load(wasm, maxBytes ?? MAX_BYTES).catch((error: unknown) => {
      started = undefined;
      throw error;
    }),
  };
  if (maxBytes !== undefined && maxBytes !== started.maxBytes) {
    throw new TensorError(
      'state',
      `init: maxBytes is ${maxBytes}, but an earlier call fixed it at ${started.maxBytes}`,
    );
  }
  return started.done;
}

function checkOptions(options: InitOptions | undefined): InitOptions {
  const { wasm, maxBytes } = readOptions(options, ['wasm', 'maxBytes']);
  if (wasm !== undefined && !isWasmSource(wasm)) {
    refuse('wasm', 'a URL, bytes or a WebAssembly.Module', wasm);
  }
  if (maxBytes === undefined) return { wasm };
  const cap = integer('maxBytes', maxBytes);
  if (cap < MIN_BYTES || cap > MAX_BYTES) {
    refuse('maxBytes', `from ${MIN_BYTES} (4 MiB) to ${MAX_BYTES} (4 GiB)`, cap);
  }
  return { wasm, maxBytes: cap };
}

async function load(wasm: WasmSource | undefined, maxBytes: number): Promise<void> {
  const feature = missingFeature();
  if (feature) {
    throw new TensorError(
      'state',
      `init: this JavaScript engine lacks ${feature}; stridewise works in Chrome and Edge 95, ` +
        'Firefox 100, Safari 16.4, Node 20, and later versions',
    );
  }
  let source = wasm;
  try {
    source ??= defaultWasmUrl();
    attach(await instantiate(await compile(source), maxBytes));
  } catch (cause) {
    const from = isLocation(source) ? ` from ${source}` : '';
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new TensorError('state', `init: cannot load the wasm module${from}: ${reason}`, {
      cause,
    });
  }
}

async function instantiate(module: WebAssembly.Module, maxBytes: number): Promise<Core> {
  const wasmMemory = new WebAssembly.Memory({
    initial: MIN_BYTES / PAGE_BYTES,
    maximum: Math.floor(maxBytes / PAGE_BYTES),
  });
  try {
    // Emscripten's hook has no way to report a failure: its own promise would never settle.
    return await new Promise((resolve, reject) => {
      createCore({
        wasmMemory,
        instantiateWasm(imports, receive) {
          WebAssembly.instantiate(module, imports)
            .then((instance) => receive(instance, module))
            .catch(reject);
        },
      }).then(resolve, reject);
    });
  } catch (cause) {
    throw new Error(`it is not the stridewise.wasm of this version (${String(cause)})`, { cause });
  }
}
