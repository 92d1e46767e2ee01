import { loadRequestOf } from './create-arguments.js';
import { bytesOf, sameDims, type NumericData } from './elements.js';
import { env } from './env.js';
import type { Handler } from './handler.js';
import { openLocally } from './local-handler.js';
import { openInWorker } from './proxy/client.js';
import { feedsOf, fetchesOf } from './run-arguments.js';
import type * as types from './session-types.js';
import type { OnnxValue, Tensor } from './tensor.js';

// eslint-disable-next-line @typescript-eslint/no-namespace -- onnxruntime-web's names for its types
export declare namespace InferenceSession {
  type OnnxValueMapType = { readonly [name: string]: OnnxValue };
  type NullableOnnxValueMapType = { readonly [name: string]: OnnxValue | null };
  type FeedsType = OnnxValueMapType;
  /** Names; or by name, a tensor to fill or null. */
  type FetchesType = readonly string[] | NullableOnnxValueMapType;
  type ReturnType = OnnxValueMapType;

  type ExecutionProviderOption = types.ExecutionProviderOption;
  type ExecutionProviderName = types.ExecutionProviderName;
  type ExecutionProviderConfig = types.ExecutionProviderConfig;
  type SessionOptions = types.SessionOptions;
  type RunOptions = types.RunOptions;
  type ValueMetadataBase = types.ValueMetadataBase;
  type NonTensorValueMetadata = types.NonTensorValueMetadata;
  type TensorValueMetadata = types.TensorValueMetadata;
  type ValueMetadata = types.ValueMetadata;
  type CpuExecutionProviderOption = { readonly name: 'cpu'; useArena?: boolean };
  type WebAssemblyExecutionProviderOption = { readonly name: 'wasm' };
  type WebGLExecutionProviderOption = { readonly name: 'webgl' };
  type WebGpuExecutionProviderOption = { readonly name: 'webgpu'; [option: string]: unknown };
  type WebNNExecutionProviderOption = { readonly name: 'webnn'; [option: string]: unknown };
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
