import type { Call, Methods, Reply, Report } from './worker-server.js';

/** What a call rejects with when its worker is stopped. */
export class Stopped extends Error {}

interface Waiting {
  resolve(result: unknown): void;
  reject(error: Error): void;
  onProgress?: Report;
}

/** Calls the methods of a worker, which starts with the first call, and again after a `stop`. */
export class WorkerClient<Api extends Methods> {
  readonly #create: () => Worker;
  readonly #waiting = new Map<number, Waiting>();
  #worker: Worker | undefined;
  #lastId = 0;

  constructor(create: () => Worker) {
    this.#create = create;
  }

  call<Method extends keyof Api & string>(
    method: Method,
    request: Parameters<Api[Method]>[0],
    onProgress?: Report,
  ): Promise<Awaited<ReturnType<Api[Method]>>> {
    return new Promise((resolve, reject) => {
      const id = ++this.#lastId;
      this.#worker ??= this.#start();
      this.#worker.postMessage({ id, method, request } satisfies Call);
      this.#waiting.set(id, { resolve, reject, onProgress });
    });
  }

  /** Ends the worker's downloads and computations at once, and gives its heap back. */
  stop(reason: Error = new Stopped()): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const { reject } of this.#waiting.values()) reject(reason);
    this.#waiting.clear();
  }

  #start(): Worker {
    const worker = this.#create();
    worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#receive(data);
    worker.onerror = ({ message }) => {
      if (worker === this.#worker)
        this.stop(new Error(message || 'The worker could not be loaded.'));
    };
    return worker;
  }

  #receive(reply: Reply): void {
    const waiting = this.#waiting.get(reply.id);
    if ('progress' in reply) return waiting?.onProgress?.(reply.progress);
    this.#waiting.delete(reply.id);
    if ('error' in reply) waiting?.reject(new Error(reply.error));
    else waiting?.resolve(reply.result);
  }
}
