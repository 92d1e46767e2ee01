import * as sw from 'stridewise';
import { firstMessage, job, report } from './job.js';

const worker = new Worker(new URL('./bundled-worker.js', import.meta.url), { type: 'module' });
report([job(sw), firstMessage(worker)]);
