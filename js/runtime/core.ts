import { TensorError } from '../base/errors.js';

/** Takes the length of the request and gives the address of the reply: see message.ts. */
export type Command = (length: number) => number;

/** The embind module; bindings/ defines each member. */
export interface Core {
  readonly HEAPU8: Uint8Array<ArrayBuffer>;
  growRequest(slots: number): number;
  release(handle: number): void;
  liveTensors(): number;
  liveBytes(): number;

  useRelaxedSimd(): void;
  useThreads(count: number, maxBytes: number, callerMaySleep: boolean): void;
  threadCount(): number;
  startWorkers(): void;
  runningWorkers(): number;
  /** Set by init.ts, if the memory is shared. `entries` are places in the table of functions. */
  workers?: { start(thread: number, stack: number, ...entries: number[]): void; stop(): void };

  readonly allocate: Command;
  readonly describe: Command;
  readonly locate: Command;
  readonly element: Command;

  readonly findOp: Command;
  readonly apply: Command;

  readonly loadOnnx: Command;
  readonly onnxOperators: Command;
  readonly fromNpy: Command;
  readonly npyHeader: Command;
  /** Set by js/formats/sources.ts while a command reads files. A name is an address and a length. */
  files?: {
    size(name: number, length: number): number;
    read(name: number, length: number, offset: number, out: number, count: number): number;
  };

  readonly beginTrace: Command;
  readonly traceSize: Command;
  readonly endTrace: Command;
  readonly graphPorts: Command;
  readonly graphNodes: Command;
  readonly runGraph: Command;
  readonly profileGraph: Command;
  readonly retypeGraph: Command;
}

let attached: Core | undefined;

export function attach(module: Core): void {
  attached = module;
}

export function core(): Core {
  if (!attached) throw new TensorError('state', 'the library is not ready: await init() first');
  return attached;
}

/** The wasm heap. Any call into the module may replace it with a larger one. */
export function heap(): ArrayBuffer {
  return core().HEAPU8.buffer;
}

/** What {@link memory} reports. */
export interface MemoryUse {
  /** Tensors not yet disposed. */
  tensors: number;
  /** Bytes of live storage, the weights of graphs included. Views share theirs. */
  bytes: number;
  /** The size of the wasm heap, which never shrinks. */
  heapBytes: number;
}

/** Reports live tensors, live storage and the size of the heap. */
export function memory(): MemoryUse {
  return { tensors: core().liveTensors(), bytes: core().liveBytes(), heapBytes: heap().byteLength };
}
