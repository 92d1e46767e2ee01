import * as sw from 'stridewise';
import { messageOf } from './format.js';

/** What a worker offers: functions of one request, which may report on their way. */
export type Methods = Record<string, (request: never, report: never) => unknown>;

export interface Call {
  id: number;
  method: string;
  request: unknown;
}

export type Reply =
  | { started: boolean }
  | ({ id: number } & ({ result: unknown } | { error: string } | { news: unknown }));

/** Loads the library, and answers the calls of a `WorkerClient`. */
export function serve(methods: Methods, options?: sw.InitOptions): void {
  const reply = (message: Reply): void => postMessage(message);
  const started = sw.init(options).then(
    () => true,
    (error: unknown) => (console.error(error), false),
  );
  void started.then((started) => reply({ started }));
  addEventListener('message', async ({ data: { id, method, request } }: MessageEvent<Call>) => {
    if (!(await started)) return;
    const report = (news: unknown): void => reply({ id, news });
    try {
      reply({ id, result: await methods[method](request as never, report as never) });
    } catch (error) {
      reply({ id, error: messageOf(error) });
    }
  });
}
