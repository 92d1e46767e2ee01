// Emscripten's generated JavaScript, imported as '#glue'. cmake/Wasm.cmake lists these settings.
import type { Core } from './core.js';

export default function createCore(settings: {
  wasmMemory: WebAssembly.Memory;
  instantiateWasm(
    imports: WebAssembly.Imports,
    receive: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
  ): void;
}): Promise<Core>;
