import { TensorError } from '../base/errors.js';

/** Takes the length of the request and gives the address of the reply: see message.ts. */
export type Command = (length: number) => number;

/** The embind module; bindings/ defines each member. */
export interface Core {
  readonly HEAPU8: Uint8Array;
  lengthBytesUTF8(text: string): number;
  stringToUTF8Array(text: string, target: Uint8Array, start: number, room: number): number;
  UTF8ArrayToString(bytes: Uint8Array, start: number, count: number): string;

  growRequest(slots: number): number;
  release(handle: number): void;
  liveTensors(): number;
  liveGraphs(): number;
  liveBytes(): number;
  promote(dtype: number, other: number): number;

  useRelaxedSimd(): void;
  useThreads(count: number, maxBytes: number, callerMaySleep: boolean): void;
  threadCount(): number;
  startWorkers(): void;
  runningWorkers(): number;
  hasLostWorker(): boolean;
  /** Set by init.ts, if the memory is shared. `entries` are places in the table of functions. */
  workers?: { start(thread: number, stack: number, ...entries: number[]): void; stop(): void };

  readonly allocate: Command;
  readonly describe: Command;
  readonly locate: Command;
  readonly sharesMemory: Command;
  readonly element: Command;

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
  readonly traceValue: Command;
  readonly traceRun: Command;
  readonly endTrace: Command;
  readonly graphPorts: Command;
  readonly graphOutputTypes: Command;
  readonly graphDescription: Command;
  readonly graphNodes: Command;
  readonly runGraph: Command;
  readonly profileGraph: Command;
  readonly shareGraph: Command;
  readonly retypeGraph: Command;
}

let attached: Core | undefined;
let cap = 0;

export function attach(module: Core, maxBytes: number): void {
  attached = module;
  cap = maxBytes;
}

/** The most that the heap may grow to. */
export function maxHeapBytes(): number {
  return cap;
}

export function core(): Core {
  if (!attached) throw new TensorError('state', 'the library is not ready: await init() first');
  return attached;
}
