// Usage: node tests/zoo/measure.js FILE RUNS web|python
// Loads one model into a fresh heap, and prints as JSON how it compares with ONNX Runtime.
import { readFileSync } from 'node:fs';
import * as sw from 'stridewise';
import { askOnnxRuntime, stopOnnxRuntime } from '../differential/oracle.js';
import { importPeer } from '../support/peers.js';
import { runsOf } from './feeds.js';

const [path, repeats, reference] = process.argv.slice(2);

/** The worst of the outputs' largest errors, each as a share of that output's largest element. */
function errorOf(results, expected) {
  const errors = Object.entries(expected).map(([name, wanted]) => {
    if (String(results[name].shape) !== String(wanted.dims)) {
      throw new Error(`${name} has the shape [${results[name].shape}], not [${wanted.dims}]`);
    }
    if (wanted.data.length === 0) return 0;
    const values = sw.astype(wanted, 'float32');
    const error = values.subtract(results[name]).abs().max().item();
    return error && error / values.abs().max().item();
  });
  return Math.max(...errors);
}

/** Processor time, which other processes disturb less than they do the clock. */
async function millisecondsOf(work) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

await sw.init({ threads: 1 });
const graph = await sw.loadOnnx(path);
const { heapBytes } = sw.memory();

const ort = await importPeer('onnxruntime-web');
ort.env.wasm.numThreads = 1;
const session = await ort.InferenceSession.create(readFileSync(path), { logSeverityLevel: 3 });

const runs = [];
for (const [label, feeds] of Object.entries(runsOf(graph.inputs))) {
  const theirFeeds = Object.fromEntries(
    Object.entries(feeds).map(([name, { type, data, dims }]) => [
      name,
      new ort.Tensor(type, data, dims),
    ]),
  );
  const { outputs, refusal } =
    reference === 'python'
      ? await askOnnxRuntime(path, feeds, { optimize: true })
      : { outputs: await session.run(theirFeeds) };
  if (refusal) throw new Error(refusal);
  const run = {
    label,
    error: sw.scope(() => errorOf(graph.run(feeds), outputs)),
    ours: Infinity,
    theirs: Infinity,
  };
  for (let i = 0; i < Number(repeats); i++) {
    run.ours = Math.min(
      run.ours,
      await millisecondsOf(() => sw.scope(() => void graph.run(feeds))),
    );
    run.theirs = Math.min(run.theirs, await millisecondsOf(() => session.run(theirFeeds)));
  }
  runs.push(run);
}
stopOnnxRuntime();
console.log(JSON.stringify({ heapBytes, runs }));
