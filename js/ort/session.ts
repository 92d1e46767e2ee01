import { loadRequestOf } from './create-arguments.js';
import { bytesOf, sameDims, type NumericData } from './elements.js';
import { env } from './env.js';
import type { Handler } from './handler.js';
import { openLocally } from './local-handler.js';
import { openInWorker } from './proxy/client.js';
import { feedsOf, fetchesOf } from './run-arguments.js';
import type { OnnxValue, OnnxValueDataLocation, Tensor } from './tensor.js';

/** A URL, in Node a path, or the contents. */
export type FileType = string | Blob | Uint8Array | ArrayBufferLike;

export interface ExternalDataFileDescription {
  /** The name by which the model knows the file. */
  path: string;
  data: FileType;
}

/** A string is both the name and the location. */
export type ExternalDataFileType = ExternalDataFileDescription | string;

export interface OnnxModelOptions {
  /** The files that hold weights. Those beside a model that is given by its path are found. */
  externalData?: readonly ExternalDataFileType[];
}

// eslint-disable-next-line @typescript-eslint/no-namespace -- onnxruntime-web's names for its types
export declare namespace InferenceSession {
  type OnnxValueMapType = { readonly [name: string]: OnnxValue };
  type NullableOnnxValueMapType = { readonly [name: string]: OnnxValue | null };
  type FeedsType = OnnxValueMapType;
  /** Names; or by name, a tensor to fill or null. */
  type FetchesType = readonly string[] | NullableOnnxValueMapType;
  type ReturnType = OnnxValueMapType;

  interface ExecutionProviderOption {
    readonly name: string;
  }
  type ExecutionProviderName = string;
  type ExecutionProviderConfig =
    | ExecutionProviderName
    | ExecutionProviderOption
    | (ExecutionProviderOption & Record<string, unknown>);
  type CpuExecutionProviderOption = { readonly name: 'cpu'; useArena?: boolean };
  type WebAssemblyExecutionProviderOption = { readonly name: 'wasm' };
  type WebGLExecutionProviderOption = { readonly name: 'webgl' };
  type WebGpuExecutionProviderOption = { readonly name: 'webgpu'; [option: string]: unknown };
  type WebNNExecutionProviderOption = { readonly name: 'webnn'; [option: string]: unknown };

  /** Only `externalData` and `freeDimensionOverrides` have an effect. */
  interface SessionOptions extends OnnxModelOptions {
    /** Fixes the sizes that have these names. */
    freeDimensionOverrides?: { readonly [dimensionName: string]: number };
    /** Every provider runs on the CPU. */
    executionProviders?: readonly ExecutionProviderConfig[];
    graphOptimizationLevel?: 'disabled' | 'basic' | 'extended' | 'layout' | 'all';
    executionMode?: 'sequential' | 'parallel';
    intraOpNumThreads?: number;
    interOpNumThreads?: number;
    enableCpuMemArena?: boolean;
    enableMemPattern?: boolean;
    enableGraphCapture?: boolean;
    enableProfiling?: boolean;
    profileFilePrefix?: string;
    optimizedModelFilePath?: string;
    preferredOutputLocation?:
      OnnxValueDataLocation | { readonly [outputName: string]: OnnxValueDataLocation };
    logId?: string;
    logSeverityLevel?: 0 | 1 | 2 | 3 | 4;
    logVerbosityLevel?: number;
    extra?: Record<string, unknown>;
  }

  /** Only `terminate` has an effect. */
  interface RunOptions {
    /** Rejects in place of running. */
    terminate?: boolean;
    tag?: string;
    logSeverityLevel?: 0 | 1 | 2 | 3 | 4;
    logVerbosityLevel?: number;
    extra?: Record<string, unknown>;
  }

  interface ValueMetadataBase {
    readonly name: string;
  }
  interface NonTensorValueMetadata extends ValueMetadataBase {
    readonly isTensor: false;
  }
  interface TensorValueMetadata extends ValueMetadataBase {
    readonly isTensor: true;
    readonly type: Tensor.Type;
    /** Sizes and names, as the file declares them. */
    readonly shape: ReadonlyArray<number | string>;
  }
  type ValueMetadata = NonTensorValueMetadata | TensorValueMetadata;
}

/** A loaded model. */
export interface InferenceSession {
  readonly inputNames: readonly string[];
  readonly outputNames: readonly string[];
  readonly inputMetadata: readonly InferenceSession.ValueMetadata[];
  readonly outputMetadata: readonly InferenceSession.ValueMetadata[];
  run(
    feeds: InferenceSession.FeedsType,
    options?: InferenceSession.RunOptions,
  ): Promise<InferenceSession.ReturnType>;
  run(
    feeds: InferenceSession.FeedsType,
    fetches: InferenceSession.FetchesType,
    options?: InferenceSession.RunOptions,
  ): Promise<InferenceSession.ReturnType>;
  /** Frees the model. Its outputs stay valid. */
  release(): Promise<void>;
  /** Does nothing: see `Graph.profile`. */
  startProfiling(): void;
  /** Does nothing. */
  endProfiling(): void;
}

export interface InferenceSessionFactory {
  /** Loads a model from a URL, in Node a path, or bytes. It calls `init` itself. */
  create(
    model: string | URL | Uint8Array | ArrayBufferLike,
    options?: InferenceSession.SessionOptions,
  ): Promise<InferenceSession>;
  create(
    buffer: ArrayBufferLike,
    byteOffset: number,
    byteLength?: number,
    options?: InferenceSession.SessionOptions,
  ): Promise<InferenceSession>;
}

function fill(name: string, target: Tensor, output: Tensor): Tensor {
  if (target.type !== output.type || !sameDims(target.dims, output.dims)) {
    const [given, made] = [target, output].map(({ type, dims }) => `${type} [${dims.join(', ')}]`);
    throw new Error(`output '${name}' is ${made}, but the tensor to fill is ${given}`);
  }
  bytesOf(target.data as NumericData).set(bytesOf(output.data as NumericData));
  return target;
}

/** No field is private, since apps wrap sessions in proxies. */
const Session = class InferenceSession {
  readonly inputNames;
  readonly outputNames;
  readonly inputMetadata;
  readonly outputMetadata;
  /** transformers.js 3 frees a session through `handler.dispose()`. */
  readonly handler;

  constructor(handler: Handler) {
    this.inputMetadata = handler.inputMetadata;
    this.outputMetadata = handler.outputMetadata;
    this.inputNames = this.inputMetadata.map(({ name }) => name);
    this.outputNames = this.outputMetadata.map(({ name }) => name);
    const [inputs, outputs] = [new Set(this.inputNames), new Set(this.outputNames)];
    let isReleased = false;
    this.handler = {
      async run(given: unknown, second: unknown, third: unknown): Promise<Record<string, Tensor>> {
        const fetches = fetchesOf(second, third, outputs);
        const feeds = feedsOf(given, inputs);
        if (isReleased) throw new Error('the session was released');
        const results = await handler.run(feeds, [...fetches.keys()]);
        return Object.fromEntries(
          Array.from(fetches, ([name, target], i) => [
            name,
            target ? fill(name, target, results[i]) : results[i],
          ]),
        );
      },
      async dispose(): Promise<void> {
        if (isReleased) throw new Error('the session was released already');
        isReleased = true;
        await handler.dispose();
      },
    };
  }

  static async create(...given: unknown[]): Promise<InferenceSession> {
    const open = env.wasm.proxy && typeof document !== 'undefined' ? openInWorker : openLocally;
    return new InferenceSession(await open(loadRequestOf(given)));
  }

  run(feeds: unknown, second?: unknown, third?: unknown): Promise<Record<string, Tensor>> {
    return this.handler.run(feeds, second, third);
  }

  release(): Promise<void> {
    return this.handler.dispose();
  }

  startProfiling(): void {}

  endProfiling(): void {}
};

export const InferenceSession: InferenceSessionFactory = Session;
