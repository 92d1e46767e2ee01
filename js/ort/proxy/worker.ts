// The entry point of the worker that runs a page's sessions under `env.wasm.proxy`.

import type { Elements, NumericData } from '../elements.js';
import type { Handler } from '../handler.js';
import { openLocally } from '../local-handler.js';
import { failureOf, type Call, type Reply, type Service } from './messages.js';

const handlers = new Map<number, Handler>();

const service: Service = {
  async open(session, request) {
    const handler = await openLocally(request);
    handlers.set(session, handler);
    return { inputMetadata: handler.inputMetadata, outputMetadata: handler.outputMetadata };
  },
  async run(session, feeds, names) {
    const outputs = await (handlers.get(session) as Handler).run(feeds, names);
    return outputs.map(({ type, data, dims }) => ({ type, data, dims }));
  },
  async dispose(session) {
    await handlers.get(session)?.dispose();
    handlers.delete(session);
  },
};

addEventListener('message', async ({ data: { id, method, values } }: MessageEvent<Call>) => {
  try {
    const result: unknown = await Reflect.apply(service[method], service, values);
    const outputs = method === 'run' ? (result as Elements[]) : [];
    const transfer = outputs.map(({ data }) => (data as NumericData).buffer);
    postMessage({ id, result } satisfies Reply, { transfer });
  } catch (error) {
    postMessage({ id, failure: failureOf(error) } satisfies Reply);
  }
});
