import createCore from '#glue';
import { defaultWasmUrl, readLocalFile } from '#platform';
import { attach } from './core.js';

/** Options of {@link init}. */
export interface InitOptions {
  /** The wasm file's URL, its bytes, or the compiled module. By default, the package's own. */
  wasm?: string | URL | BufferSource | WebAssembly.Module;
  /** The most that the wasm heap may grow to, in bytes. By default 4 GiB. */
  maxBytes?: number;
}

const PAGE_BYTES = 65536;
const INITIAL_BYTES = 4 * 2 ** 20;

let loading: Promise<void> | undefined;

/** Loads the WebAssembly module. Await it once before any other call; more calls do no harm. */
export function init(options: InitOptions = {}): Promise<void> {
  return (loading ??= load(options));
}

async function load({ maxBytes = 2 ** 32 }: InitOptions): Promise<void> {
  const url = defaultWasmUrl();
  const bytes = await (readLocalFile(url) ?? (await fetch(url)).arrayBuffer());
  const module = await WebAssembly.compile(bytes as BufferSource);
  const wasmMemory = new WebAssembly.Memory({
    initial: INITIAL_BYTES / PAGE_BYTES,
    maximum: Math.floor(maxBytes / PAGE_BYTES),
  });
  attach(
    await createCore({
      wasmMemory,
      instantiateWasm: (imports, receive) =>
        void WebAssembly.instantiate(module, imports).then((instance) => receive(instance, module)),
    }),
  );
}
