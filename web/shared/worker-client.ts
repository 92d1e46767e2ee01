import type { Call, Methods, Reply } from './worker-server.js';

/** What a call rejects with when its worker is stopped. */
export class Stopped extends Error {}

/** The worker's script or the library did not arrive, so the request itself may be sound. */
export class Unstarted extends Error {
  constructor() {
    super('The library could not be loaded. The connection may be down, or the browser too old.');
  }
}

const MOST_START_MS = 60_000;

interface Waiting {
  resolve(result: unknown): void;
  reject(error: Error): void;
  onNews?(news: unknown): void;
}

/** One worker, and the calls that wait for it. */
class Connection {
  readonly #worker: Worker;
  readonly #waiting = new Map<number, Waiting>();
  readonly #starting = setTimeout(() => this.close(new Unstarted()), MOST_START_MS);
  #lastId = 0;
  #closedBy: Error | undefined;

  constructor(worker: Worker) {
    this.#worker = worker;
    worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#receive(data);
    worker.onerror = ({ message }) => this.close(message ? new Error(message) : new Unstarted());
  }

  call(method: string, request: unknown, onNews?: Waiting['onNews']): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.#closedBy) throw this.#closedBy;
      const id = ++this.#lastId;
      this.#worker.postMessage({ id, method, request } satisfies Call);
      this.#waiting.set(id, { resolve, reject, onNews });
    });
  }

  close(reason: Error = new Stopped()): void {
    clearTimeout(this.#starting);
    this.#closedBy = reason;
    this.#worker.terminate();
    for (const { reject } of this.#waiting.values()) reject(reason);
    this.#waiting.clear();
  }

  #receive(reply: Reply): void {
    if ('started' in reply) {
      return reply.started ? clearTimeout(this.#starting) : this.close(new Unstarted());
    }
    const waiting = this.#waiting.get(reply.id);
    if ('news' in reply) return waiting?.onNews?.(reply.news);
    this.#waiting.delete(reply.id);
    if ('error' in reply) waiting?.reject(new Error(reply.error));
    else waiting?.resolve(reply.result);
  }
}

type Result<Method extends Methods[string]> = Promise<Awaited<ReturnType<Method>>>;

/** Calls the methods of a worker. Each model or image gets a new worker, and so a new heap. */
export class WorkerClient<Api extends Methods & { open: Methods[string] }> {
  readonly #create: () => Worker;
  #connection: Connection | undefined;

  constructor(create: () => Worker) {
    this.#create = create;
  }

  get isOpen(): boolean {
    return this.#connection !== undefined;
  }

  /** Calls `open` in a new worker, which takes the place of the present one only if that succeeds. */
  async open(request: Parameters<Api['open']>[0], signal: AbortSignal): Result<Api['open']> {
    signal.throwIfAborted();
    const candidate = new Connection(this.#create());
    const close = (): void => candidate.close();
    signal.addEventListener('abort', close);
    try {
      const result = await candidate.call('open', request);
      this.stop();
      this.#connection = candidate;
      return result as Result<Api['open']>;
    } catch (error) {
      close();
      throw error;
    } finally {
      signal.removeEventListener('abort', close);
    }
  }

  async call<Method extends keyof Api & string>(
    method: Method,
    request: Parameters<Api[Method]>[0],
    onNews?: Parameters<Api[Method]>[1],
  ): Result<Api[Method]> {
    if (!this.#connection) throw new Stopped();
    return this.#connection.call(method, request, onNews as Waiting['onNews']) as Result<
      Api[Method]
    >;
  }

  /** Ends the worker's computations at once, and gives its heap back. */
  stop(): void {
    this.#connection?.close();
    this.#connection = undefined;
  }
}
