// The options and metadata of sessions.

import type { OnnxValueDataLocation, Tensor } from './tensor.js';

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

export interface ExecutionProviderOption {
  readonly name: string;
}
export type ExecutionProviderName = string;
export type ExecutionProviderConfig =
  | ExecutionProviderName
  | ExecutionProviderOption
  | (ExecutionProviderOption & Record<string, unknown>);

/** Only `externalData` and `freeDimensionOverrides` have an effect. */
export interface SessionOptions extends OnnxModelOptions {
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
export interface RunOptions {
  /** Rejects in place of running. */
  terminate?: boolean;
  tag?: string;
  logSeverityLevel?: 0 | 1 | 2 | 3 | 4;
  logVerbosityLevel?: number;
  extra?: Record<string, unknown>;
}

export interface ValueMetadataBase {
  readonly name: string;
}
export interface NonTensorValueMetadata extends ValueMetadataBase {
  readonly isTensor: false;
}
export interface TensorValueMetadata extends ValueMetadataBase {
  readonly isTensor: true;
  readonly type: Tensor.Type;
  /** Sizes and names, as the file declares them. */
  readonly shape: ReadonlyArray<number | string>;
}
export type ValueMetadata = NonTensorValueMetadata | TensorValueMetadata;
