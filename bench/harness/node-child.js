import { existsSync, readFileSync } from 'node:fs';
import { createSubject } from './subject.js';

const STATUS = '/proc/self/status';

/** @type {Record<string, Function>} */
const subject = createSubject(process.argv[2], {
  processorTime() {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1000;
  },
  peakBytes() {
    // On Linux, maxRSS starts from the parent's size.
    const own = existsSync(STATUS) && /VmHWM:\s*(\d+)/.exec(readFileSync(STATUS, 'utf8'));
    return 1024 * (own ? Number(own[1]) : process.resourceUsage().maxRSS);
  },
});

process.on('message', async (/** @type {any} */ { method, argument }) => {
  try {
    process.send?.({ value: await subject[method](argument) });
  } catch (error) {
    process.send?.({ error: String(error) });
  }
});
