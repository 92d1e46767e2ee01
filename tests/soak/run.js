// The long form, behind `npm run soak`. Sizes are in bytes.
import { soak, WORKLOADS } from './soak.js';

const figures = {};
for (const [name, workload] of Object.entries(WORKLOADS)) {
  console.log(`${workload.count} ${name}`);
  figures[name] = await soak(workload, workload.count);
}
console.table(figures);
