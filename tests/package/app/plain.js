import * as sw from './node_modules/stridewise/dist/browser.js';
import { firstMessage, job, report } from './job.js';

async function inServiceWorker() {
  await navigator.serviceWorker.register('./service-worker.js', { type: 'module' });
  const { active } = await navigator.serviceWorker.ready;
  const { port1, port2 } = new MessageChannel();
  active.postMessage(null, [port2]);
  return firstMessage(port1);
}

const worker = new Worker('./plain-worker.js', { type: 'module' });
report([job(sw), firstMessage(worker), inServiceWorker()]);
