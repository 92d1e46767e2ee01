// Each row's parameters and each library's results have a form of their own.
/* eslint-disable @typescript-eslint/no-explicit-any */

export type DType = 'bool' | 'uint8' | 'int32' | 'int64' | 'float32' | 'float64';
export type Values = Uint8Array | Int32Array | BigInt64Array | Float32Array | Float64Array;

export interface InputSpec {
  shape: number[];
  dtype: DType;
  /** Values are uniform in [min, max). */
  range?: [number, number];
  /** stridewise gets a view that starts one element into longer rows; the peers get no view. */
  unaligned?: boolean;
  /** The random values are sorted. */
  ascending?: boolean;
  /** Given values, in place of random ones. */
  data?: Values;
}

export interface Input extends InputSpec {
  data: Values;
}

/** The multiplications and additions of a row's products, counted as the plain method does them. */
export interface Arithmetic {
  kind: 'float' | 'integer';
  operations: number;
}

/** One workload, as plain data, so that it can be sent to any process. */
export interface Row {
  name: string;
  op: string;
  inputs: InputSpec[];
  /** What the operation takes besides tensors. */
  params?: any;
  /** The error allowed, relative to the result's largest value. Without it, results are exact. */
  tolerance?: number;
  /** The first input is read only where the result needs it. */
  sparse?: boolean;
  /** If arithmetic limits the row, and not memory. */
  arithmetic?: Arithmetic;
  /** A library whose time is shown, but left out of the ratio. */
  unranked?: string;
  /** The operator as a model, for onnxruntime-web. */
  onnx?: Uint8Array;
  /** A model's path or URL. */
  file?: string;
}

/** A row, made ready to run by one library. */
export interface Task<Result = any> {
  run(): Result | Promise<Result>;
  /** The elements of each output. */
  read(result: Result): ArrayLike<number | bigint>[];
  free?(result: Result): void;
  close?(): unknown;
}

/** Makes a row of the recipes ready. Each recipe knows the dtypes of its inputs. */
export type Recipe = (
  inputs: { data: any; shape: number[] }[],
  params: any,
) => { run(): ArrayLike<number | bigint>[]; close?(): void };

export interface Library {
  /** Gives nothing if the library cannot do the row. */
  prepare(row: Row, inputs: Input[]): Task | undefined | Promise<Task | undefined>;
  heapBytes?(): number;
}

export interface Fingerprint {
  length: number;
  bytes: number;
  values: number[];
}

/** What a library reports of its first call on a row. Times are in milliseconds. */
export interface FirstCall {
  importTime: number;
  prepareTime: number;
  callTime: number;
  peakBytes: number;
  heapBytes: number;
  outputs: Fingerprint[];
}

/** The process or page in which one library runs. */
export interface Subject {
  call(method: string, argument?: unknown): Promise<any>;
  stop(): unknown;
}

export interface Engine {
  name: string;
  version: string;
  start(library: string): Promise<Subject>;
  close(): unknown;
}

export interface Measure {
  /** Names the table, in the results and in the docs. */
  id: string;
  title: string;
  unit: 'µs' | 'ms' | 'MiB';
  /** The geometric mean and the lowest ratio; or the lowest share of the limit, and gain on two threads. */
  target?: { mean?: number; least?: number; limitShare?: number; scaling?: number };
  /** A measure of a new process's first call. Without it, the measure is the time of a warm call. */
  cold?(call: FirstCall): number;
}

export interface Suite {
  name: string;
  rows(): Row[] | Promise<Row[]>;
  libraries: string[];
  /** The library whose results the others must match. */
  reference: string;
  measures: Measure[];
  engines: string[];
}

/** A row of the pipelines suite. */
export interface Pipeline {
  name: string;
  /** A folder of the zoo. */
  model: string;
  /** transformers.js's names for the task and the variant. */
  task: string;
  dtype: string;
  /** The same weights for wllama, as a path in the zoo. */
  gguf?: string;
  /** In place of its dtype's. */
  tolerance?: number;
}

export interface RowResult {
  name: string;
  /** By library, in the table's unit. */
  values: Record<string, number>;
  /** By library: why it has no value. */
  faults: Record<string, string>;
  unranked?: string;
  /** Bytes read and written. */
  bytes?: number;
  arithmetic?: Arithmetic;
}

export interface Table extends Omit<Measure, 'cold'> {
  rows: RowResult[];
}

export interface Results {
  engine: string;
  machine: string;
  tables: Table[];
  /** By library: processor time over elapsed time, while it was timed. */
  threads: Record<string, number>;
}
