// What '#platform' means in browsers and workers. node.ts has the same exports.
import type * as node from './node.js';

/** Bundlers recognise this exact expression, and copy the file that it names. */
export const defaultWasmUrl: typeof node.defaultWasmUrl = () =>
  new URL('./stridewise.wasm', import.meta.url);

/** Only an isolated page or worker has the class, and a service worker cannot start others. */
export const mayShareMemory: typeof node.mayShareMemory = () =>
  typeof SharedArrayBuffer === 'function' && typeof Worker === 'function';

export const processorCount: typeof node.processorCount = () => navigator.hardwareConcurrency;

export const startsWorkersWhileBusy: typeof node.startsWorkersWhileBusy = false;

export const startWorker: typeof node.startWorker = (main, message) => {
  const source = `onmessage = ({ data }) => (${main})(data, () => postMessage(0))`;
  const url = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  const worker = new Worker(url, { name: 'stridewise' });
  const ready = new Promise((resolve) => {
    worker.onmessage = worker.onerror = (event: Event) => {
      event.preventDefault();
      resolve(URL.revokeObjectURL(url));
    };
  });
  worker.postMessage(message);
  return { ready, stop: () => worker.terminate() };
};

export const readLocalFile: typeof node.readLocalFile = () => undefined;

export const openLocalFile: typeof node.openLocalFile = () => undefined;
