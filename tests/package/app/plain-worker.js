import * as sw from './node_modules/stridewise/dist/browser.js';
import { job } from './job.js';

job(sw).catch(String).then(postMessage);
