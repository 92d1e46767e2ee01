// eslint-disable-next-line @typescript-eslint/no-namespace -- onnxruntime-web's names for its types
export declare namespace Env {
  type WasmPathPrefix = string;
  interface WasmFilePaths {
    wasm?: URL | string;
    mjs?: URL | string;
  }
  type WasmPrefixOrFilePaths = WasmPathPrefix | WasmFilePaths;

  interface WebAssemblyFlags {
    /** The `threads` of `init`, read when a session is created. 0 means the default. */
    numThreads?: number;
    /** Whether sessions that a page creates from now on run in a worker. */
    proxy?: boolean;
    /** Ignored. */
    simd?: boolean | 'fixed' | 'relaxed';
    /** Ignored. */
    trace?: boolean;
    /** Ignored. */
    initTimeout?: number;
    /** Ignored, since it names ONNX Runtime's files. */
    wasmPaths?: WasmPrefixOrFilePaths;
    /** Ignored, since it is ONNX Runtime's code. */
    wasmBinary?: ArrayBufferLike | Uint8Array;
  }

  /** Ignored. */
  interface WebGLFlags {
    [flag: string]: unknown;
  }

  /** Ignored. */
  interface WebGpuFlags {
    // eslint-disable-next-line @typescript-eslint/no-explicit-any -- it is never called
    profiling: { mode?: 'off' | 'default'; ondata?: (data: any) => void };
    [flag: string]: unknown;
  }
}

/** Settings for all sessions. */
export interface Env {
  /** Ignored: nothing is logged. */
  logLevel?: 'verbose' | 'info' | 'warning' | 'error' | 'fatal';
  debug?: boolean;
  trace?: boolean;
  /** `common` is the version of onnxruntime-web whose API this is. */
  readonly versions: { readonly common: string; readonly web?: string; readonly node?: string };
  readonly wasm: Env.WebAssemblyFlags;
  readonly webgl: Env.WebGLFlags;
  readonly webgpu: Env.WebGpuFlags;
  [name: string]: unknown;
}

export const env: Env = {
  wasm: {},
  webgl: {},
  webgpu: { profiling: {} },
  // Given a `web` version, transformers.js would download that release of ONNX Runtime.
  versions: { common: '1.31.1' },
  logLevel: 'warning',
};
