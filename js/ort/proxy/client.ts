// Runs a model in a worker, which all of a page's proxied sessions share.

import { kindOf, type Elements } from '../elements.js';
import type { Handler, LoadRequest } from '../handler.js';
import type { FileType } from '../session-types.js';
import { Tensor } from '../tensor.js';
import { errorOf, type Call, type Reply, type Service } from './messages.js';

function startWorker(): Worker {
  const here = import.meta.url;
  if (/^https?:/.test(here) && new URL(here).origin !== origin) {
    // A worker's own script must be of the page's origin, but what it imports may be on a CDN.
    const script = `import ${JSON.stringify(new URL('ort-worker.js', here))}`;
    const blob = new Blob([script], { type: 'text/javascript' });
    return new Worker(URL.createObjectURL(blob), { type: 'module' });
  }
  // Bundlers recognise this exact expression, and bundle the file that it names.
  return new Worker(new URL('./ort-worker.js', import.meta.url), { type: 'module' });
}

class Connection {
  #worker = startWorker();
  #waiting = new Map<number, (reply: Reply) => void>();
  #calls = 0;
  /** Why the worker is gone. */
  fault: string | undefined;

  constructor() {
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#waiting.get(data.id)?.(data);
    this.#worker.onerror = ({ message = 'its script is missing or blocked' }) => {
      this.fault = `the worker of env.wasm.proxy failed: ${message}`;
      this.#worker.terminate();
      for (const [id, settle] of this.#waiting) settle({ id, failure: { message: this.fault } });
    };
  }

  call<Method extends keyof Service>(
    method: Method,
    values: Parameters<Service[Method]>,
    transfer: Transferable[] = [],
  ): ReturnType<Service[Method]> {
    return new Promise<unknown>((resolve, reject) => {
      if (this.fault) throw new Error(this.fault);
      const id = this.#calls++;
      this.#worker.postMessage({ id, method, values } satisfies Call, transfer);
      this.#waiting.set(id, ({ result, failure }) => {
        this.#waiting.delete(id);
        if (failure) reject(errorOf(failure));
        else resolve(result);
      });
    }) as ReturnType<Service[Method]>;
  }
}

/**
 * Posts a copy of a view's own bytes, so that the app keeps its array. Cloning the view would copy
 * all of its buffer.
 */
function copyToPost<T>(value: T, transfer: Transferable[]): T {
  if (!ArrayBuffer.isView(value)) return value;
  // Unlike `slice`, this also copies a polyfill's Buffer.
  const Class = Reflect.get(globalThis, kindOf(value));
  const copy = new Class(value) as Uint8Array<ArrayBuffer>;
  transfer.push(copy.buffer);
  return copy as T;
}

let latest: Connection | undefined;
let sessions = 0;

export async function openInWorker(request: LoadRequest): Promise<Handler> {
  if (!latest || latest.fault) latest = new Connection();
  const [connection, session] = [latest, sessions++];
  const files: Transferable[] = [];
  // The worker would take a relative URL from its own.
  const postable = <T extends FileType>(file: T): T | string =>
    typeof file === 'string' ? new URL(file, document.baseURI).href : copyToPost(file, files);
  const model = postable(request.model);
  const externalData = request.externalData.map(({ path, data }) => ({
    path,
    data: postable(data),
  }));
  return {
    ...(await connection.call('open', [session, { ...request, model, externalData }], files)),
    async run(feeds, names) {
      const arrays: Transferable[] = [];
      const copies = feeds.map(([name, { type, data, dims }]): [string, Elements] => [
        name,
        { type, data: copyToPost(data, arrays), dims: [...dims] },
      ]);
      const outputs = await connection.call('run', [session, copies, names], arrays);
      return outputs.map(({ type, data, dims }) => new Tensor(type, data, dims));
    },
    dispose: () => connection.call('dispose', [session]),
  };
}
