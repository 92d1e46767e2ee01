import createCore from '#glue';
import { defaultWasmUrl, mayShareMemory, processorCount } from '#platform';
import { boolean, integer, readOptions, refuse } from '../base/arguments.js';
import { showCause, showLocation, TensorError } from '../base/errors.js';
import { call } from './call.js';
import {
  compile,
  hasRelaxedSimd,
  isLocation,
  isWasmSource,
  missingFeature,
  type WasmSource,
} from './compile.js';
import { attach, core, type Core } from './core.js';
import { maySleep, workerHost } from './workers.js';

/** A `WebAssembly.Module`, a name that Node's types lack. */
type CompiledModule = object;

/** Options of {@link init}. */
export interface InitOptions {
  /**
   * The wasm file's URL (or, in Node, its path), its bytes, or the compiled module.
   * By default, the file that comes with the package. A compiled module runs on one thread, without
   * relaxed SIMD.
   */
  wasm?: string | URL | ArrayBuffer | ArrayBufferView | CompiledModule;
  /** The most that the wasm heap may grow to, in bytes: from 4 MiB to 4 GiB, the default. */
  maxBytes?: number;
  /**
   * The most threads to compute on, the calling one included: from 1 to 64. By default, one for each
   * processor, up to 4. It is 1 where memory cannot be shared, or the first call said 1. Results do
   * not depend on it.
   */
  threads?: number;
  /**
   * Whether to do without relaxed SIMD, so that products and convolutions round alike on every
   * engine and processor, as all else does. Default: false.
   */
  reproducible?: boolean;
}

/** What {@link engine} reports. */
export interface Engine {
  /** The most threads that a call may use, the calling one included. */
  threads: number;
  /** The worker threads that are running. They start when large work first comes. */
  workers: number;
  /** Whether products use relaxed SIMD. */
  relaxedSimd: boolean;
}

/** The manual quotes this. */
const OLDEST_ENGINES = 'Chrome and Edge 95, Firefox 100, Safari 16.4 and Node 20';

const PAGE_BYTES = 2 ** 16;
/** INITIAL_MEMORY in cmake/Wasm.cmake. */
const MIN_BYTES = 2 ** 22;
const MAX_BYTES = 2 ** 32;

/** kMaxThreads in src/parallel/pool.h. */
const MAX_THREADS = 64;
const MAX_DEFAULT_THREADS = 4;

/** What the first call of `init` fixes. */
interface Settings {
  maxBytes: number;
  reproducible: boolean;
}

let started: (Settings & { done: Promise<void> }) | undefined;
let relaxedSimd = false;

/**
 * Loads the WebAssembly module. Await it before any other call. Later calls share the first one's
 * result, and may change `threads`; after a failure, the next call tries again.
 */
export async function init(options?: InitOptions): Promise<void> {
  const { wasm, maxBytes, threads, reproducible } = call('init', () => checkOptions(options));
  const settings = { maxBytes: maxBytes ?? MAX_BYTES, reproducible: reproducible ?? false };
  started ??= {
    ...settings,
    done: load(wasm, threads, settings).catch((error: unknown) => {
      started = undefined;
      throw error;
    }),
  };
  const first = started;
  const refuseChange = (name: keyof Settings): never => {
    const change = `${name} is ${settings[name]}, but an earlier call fixed it at ${first[name]}`;
    throw new TensorError('state', `init: ${change}`);
  };
  if (maxBytes !== undefined && maxBytes !== first.maxBytes) refuseChange('maxBytes');
  if (reproducible && !first.reproducible) refuseChange('reproducible');
  await first.done;
  if (threads !== undefined && core().workers)
    core().useThreads(threads, first.maxBytes, maySleep());
}

/** Reports the threads and instructions that calls use here. */
export function engine(): Engine {
  if (!core().workers || core().hasLostWorker()) return { threads: 1, workers: 0, relaxedSimd };
  return { threads: core().threadCount(), workers: core().runningWorkers(), relaxedSimd };
}

function checkOptions(options: InitOptions | undefined): InitOptions {
  const given = readOptions(options, ['wasm', 'maxBytes', 'threads', 'reproducible']);
  const { wasm, reproducible } = given;
  if (wasm !== undefined && !isWasmSource(wasm)) {
    refuse('wasm', 'a URL, bytes or a WebAssembly.Module', wasm);
  }
  const within = (name: 'maxBytes' | 'threads', low: number, high: number, range: string) => {
    if (given[name] === undefined) return undefined;
    const value = integer(name, given[name]);
    return value < low || value > high ? refuse(name, `from ${range}`, value) : value;
  };
  return {
    wasm,
    maxBytes: within(
      'maxBytes',
      MIN_BYTES,
      MAX_BYTES,
      `${MIN_BYTES} (4 MiB) to ${MAX_BYTES} (4 GiB)`,
    ),
    threads: within('threads', 1, MAX_THREADS, `1 to ${MAX_THREADS}`),
    reproducible: reproducible === undefined ? undefined : boolean('reproducible', reproducible),
  };
}

function createMemory(maxBytes: number, shared: boolean): WebAssembly.Memory {
  const maximum = Math.floor(maxBytes / PAGE_BYTES);
  return new WebAssembly.Memory({ initial: MIN_BYTES / PAGE_BYTES, maximum, shared });
}

function sharedMemoryIfAny(maxBytes: number): WebAssembly.Memory | undefined {
  try {
    return createMemory(maxBytes, true);
  } catch {
    // iOS often cannot reserve its maximum, as a shared memory must at once.
    return undefined;
  }
}

async function start(
  source: WasmSource,
  threads: number | undefined,
  { maxBytes, reproducible }: Settings,
): Promise<Core> {
  const count = mayShareMemory() ? (threads ?? Math.min(processorCount(), MAX_DEFAULT_THREADS)) : 1;
  const [module, { relaxed, sharedMemory }] = await compile(source, {
    relaxed: !reproducible && hasRelaxedSimd(),
    sharedMemory: count > 1 ? sharedMemoryIfAny(maxBytes) : undefined,
  });
  const instance = await instantiate(module, sharedMemory ?? createMemory(maxBytes, false));
  relaxedSimd = relaxed;
  if (relaxed) instance.useRelaxedSimd();
  if (sharedMemory) {
    instance.workers = workerHost(module, sharedMemory);
    instance.useThreads(count, maxBytes, maySleep());
  }
  return instance;
}

async function load(
  wasm: WasmSource | undefined,
  threads: number | undefined,
  settings: Settings,
): Promise<void> {
  const feature = missingFeature();
  if (feature) {
    throw new TensorError(
      'state',
      `init: this JavaScript engine lacks ${feature}; stridewise works in ${OLDEST_ENGINES}, and later versions`,
    );
  }
  let source = wasm;
  try {
    source ??= defaultWasmUrl();
    // As `attach(await …)`, the minifier of webpack 5.114 drops functions that `start` calls.
    await start(source, threads, settings).then((module) => attach(module, settings.maxBytes));
  } catch (cause) {
    const location = isLocation(source) ? source : undefined;
    const from = location ? ` from ${showLocation(location)}` : '';
    const reason = showCause(cause, location);
    throw new TensorError('state', `init: cannot load the wasm module${from}: ${reason}`, {
      cause,
    });
  }
}

async function instantiate(
  module: WebAssembly.Module,
  wasmMemory: WebAssembly.Memory,
): Promise<Core> {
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
