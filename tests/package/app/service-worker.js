import * as sw from './node_modules/stridewise/dist/browser.js';
import { job } from './job.js';

addEventListener('message', (event) => {
  const outcome = job(sw).catch(String);
  event.waitUntil(outcome.then((result) => event.ports[0].postMessage(result)));
});
