import * as sw from 'stridewise';
import { job } from './job.js';

job(sw).catch(String).then(postMessage);
