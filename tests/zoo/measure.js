// Usage: node tests/zoo/measure.js FILE RUNS web|python
// Loads one model into a fresh heap, and prints as JSON how it compares with ONNX Runtime.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import * as sw from 'stridewise';
import { askOnnxRuntime, stopOnnxRuntime } from '../differential/oracle.js';
import { importPeer } from '../support/peers.js';
import { runsOf } from './feeds.js';

const [path, repeats, reference] = process.argv.slice(2);

/** Zeros have an error of 1, so no drift excuses more than this. */
const MOST_ALLOWED = 0.5;

/**
 * Kokoro's phases are chaotic, and a duration may round the other way, so its waveform is compared
 * by the mean of its spectra.
 */
function comparable(name, value) {
  const values = sw.astype(value, 'float32');
  if (name !== 'waveform') return values;
  return sw.stft(values, { nFft: 512 }).power(2).sum(-1).sqrt().mean(-2);
}

/** The worst of the outputs' largest errors, each as a share of that output's largest element. */
function errorOf(results, expected) {
  const errors = Object.entries(expected).map(([name, wanted]) => {
    const [values, actual] = [wanted, results[name]].map((value) => comparable(name, value));
    if (String(actual.shape) !== String(values.shape)) {
      throw new Error(`${name} has the shape [${actual.shape}], not [${values.shape}]`);
    }
    const error = values.size && values.subtract(actual).abs().max().item();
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
const open = (file) => ort.InferenceSession.create(readFileSync(file), { logSeverityLevel: 3 });
const session = await open(path);

const theirFeedsOf = (feeds) =>
  Object.fromEntries(
    Object.entries(feeds).map(([name, { type, data, dims }]) => [
      name,
      new ort.Tensor(type, data, dims),
    ]),
  );

async function referenceFor(file, feeds, build = reference) {
  if (build !== 'python')
    return (file === path ? session : await open(file)).run(theirFeedsOf(feeds));
  const { outputs, refusal } = await askOnnxRuntime(file, feeds, { optimize: true });
  if (refusal) throw new Error(refusal);
  return outputs;
}

/**
 * How far ONNX Runtime's own outputs move for no good reason: when the last bit of each float feed
 * changes, or without the rounding of a quantised file, whose steps any such bit can flip. Its builds
 * differ too: only the native one rounds to int8 for a MatMulNBits of accuracy level 4.
 */
async function driftOf(feeds, expected) {
  const nudge = (feed) =>
    feed.type === 'float32' ? { ...feed, data: feed.data.map((x) => x * (1 + 2 ** -23)) } : feed;
  const nudged = Object.fromEntries(
    Object.entries(feeds).map(([name, feed]) => [name, nudge(feed)]),
  );
  const others = [
    await referenceFor(path.replace('_quantized', ''), nudged),
    await referenceFor(path, feeds, reference === 'python' ? 'web' : 'python'),
  ];
  return sw.scope(() => Math.max(...others.map((other) => errorOf(other, expected))));
}

const runs = [];
for (const [label, feeds] of Object.entries(runsOf(graph.inputs))) {
  const expected = await referenceFor(path, feeds);
  const error = sw.scope(() => errorOf(graph.run(feeds), expected));
  const usual = /quant|fp16|q4/.test(basename(path)) ? 2e-2 : 1e-3;
  const drift = error > usual ? await driftOf(feeds, expected) : 0;
  const allowed = Math.min(Math.max(usual, 2 * drift), MOST_ALLOWED);
  const run = { label, error, allowed, ours: Infinity, theirs: Infinity };
  const theirFeeds = theirFeedsOf(feeds);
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
