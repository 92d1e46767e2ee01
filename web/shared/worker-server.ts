import * as sw from 'stridewise';
import { messageOf } from './format.js';

export type Report = (progress: sw.LoadProgress) => void;

/** What a worker offers: functions of one request, which may report their progress. */
export type Methods = Record<string, (request: never, report: Report) => unknown>;

export interface Call {
  id: number;
  method: string;
  request: unknown;
}

export type Reply = { id: number } & (
  { result: unknown } | { error: string } | { progress: sw.LoadProgress }
);

/** Answers the calls of a `WorkerClient`, with the library ready. */
export function serve(methods: Methods): void {
  const reply = (message: Reply): void => postMessage(message);
  addEventListener('message', async ({ data: { id, method, request } }: MessageEvent<Call>) => {
    try {
      await sw.init();
      const report: Report = (progress) => reply({ id, progress });
      reply({ id, result: await methods[method](request as never, report) });
    } catch (error) {
      reply({ id, error: messageOf(error) });
    }
  });
}
