// Long runs. Each workload goes through rounds of equal length, and memory is looked at after each.
import assert from 'node:assert/strict';
import * as sw from 'stridewise';
import { invoke, operands, validCalls } from '../support/calls.js';
import { model, node, tensor, value } from '../support/onnx/build.js';
import { liveMemory } from '../support/tensors.js';

await sw.init();

const ROUNDS = 10;
/** Where free memory starts depends a little on the order in which blocks were freed. */
const DRIFT_BYTES = 2 ** 16;

let state = 1;
const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
const pick = (list) => list[below(list.length)];
const noise = (length) => new Float32Array(length).map(() => below(200) / 1000 - 0.1);
const mustFail = (action) => assert.throws(action, sw.TensorError);

/** Faults that JavaScript, inference, a kernel, the allocator, a run and tracing each find. */
const FAILURES = [
  ({ x }) => x.sum({ dim: 0 }),
  ({ x }) => sw.concat([x, [[1, 2, 3, 4]], [[1], 2]]),
  ({ x }) => x.at('1:2:3:4'),
  ({ x }) => x.matmul([1, 2, 3]),
  ({ x }) => x.take([0, 1, 99]),
  ({ x }) => x.set([[0, 9]], 1),
  () => sw.zeros([2 ** 30], { dtype: 'float64' }),
  ({ file }) => sw.fromNpy(file.subarray(0, -1)),
  ({ graph }) => graph.run({ x: [[1, 2, 3]] }),
  ({ x }) => sw.graph({ a: { shape: ['n', 3] } }, ({ a }) => ({ b: a.exp().add(x) })),
];

function mixedCalls() {
  const calls = validCalls(sw);
  const all = sw.scope(() => operands(sw));
  const step = (i) =>
    sw.scope(() => {
      if (i % 10 === 9) return mustFail(() => pick(FAILURES)(all));
      const { name, argumentsOf } = pick(calls);
      invoke(sw, name, argumentsOf(all));
    });
  return { step, held: Object.values(all) };
}

const WIDTH = 64;
const weight = (name, shape) =>
  tensor(name, 'float32', shape, noise(shape.reduce((a, b) => a * b)));

/** A convolution and an attention block, for any batch and length. */
const encoder = model({
  inputs: [value('x', 'float32', ['batch', 8, 'length'])],
  weights: [weight('filters', [WIDTH, 8, 3]), weight('w', [WIDTH, WIDTH]), weight('b', [WIDTH])],
  nodes: [
    node('Conv', ['x', 'filters', 'b'], ['conv'], { pads: [1, 1] }),
    node('Relu', ['conv'], ['keys']),
    node('Transpose', ['keys'], ['states'], { perm: [0, 2, 1] }),
    node('MatMul', ['states', 'w'], ['queries']),
    node('MatMul', ['queries', 'keys'], ['scores']),
    node('Softmax', ['scores'], ['attention']),
    node('MatMul', ['attention', 'states'], ['mixed']),
    node('Add', ['mixed', 'states'], ['residual']),
    node('LayerNormalization', ['residual', 'b'], ['normal']),
    node('Shape', ['keys'], ['shape']),
    node('Reshape', ['normal', 'shape'], ['y']),
  ],
});

const feed = noise(4 * 8 * 128);

function runAt(graph, batch, length) {
  const x = {
    type: 'float32',
    data: feed.subarray(0, batch * 8 * length),
    dims: [batch, 8, length],
  };
  sw.scope(() => assert.deepEqual(graph.run({ x }).y.shape, [batch, WIDTH, length]));
}

async function modelRuns() {
  const graph = await sw.loadOnnx(encoder);
  runAt(graph, 4, 128);
  return { step: () => runAt(graph, 1 + below(4), 1 + below(128)), held: [graph] };
}

function loads() {
  const step = async (i) => {
    const graph = await sw.loadOnnx(encoder, { optimize: i % 4 > 0 });
    const fixed = graph.withInputs({ x: { shape: [2, 8, 30] } });
    runAt(graph, 1 + below(4), 1 + below(128));
    graph.dispose();
    runAt(fixed, 2, 30);
    fixed.dispose();
    await assert.rejects(
      sw.loadOnnx(encoder.subarray(0, 1 + below(encoder.length - 8))),
      sw.TensorError,
    );
  };
  return { step, held: [] };
}

/** `prepare` gives the `step` to repeat, and what is `held` until the last round has ended. */
export const WORKLOADS = {
  'mixed calls': { count: 1_000_000, prepare: mixedCalls },
  'model runs': { count: 10_000, prepare: modelRuns },
  'loads and disposals': { count: 200, prepare: loads },
};

/**
 * The heap grows in large steps, and live bytes count only tensors. A leak of anything else shows
 * here first: the address at which a large block fits.
 */
const startOfFreeMemory = () => sw.scope(() => sw.zeros([2 ** 18]).view().byteOffset);

/** Runs a workload `count` times, throws if memory does not settle, and gives its figures. */
export async function soak({ prepare }, count) {
  const [before, start] = [liveMemory(), performance.now()];
  const { step, held } = await prepare();
  const [heaps, frees] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    for (let i = 0; i < count / ROUNDS; i++) {
      const pending = step(i);
      if (pending) await pending;
    }
    frees.push(startOfFreeMemory());
    heaps.push(sw.memory().heapBytes);
  }
  for (const each of held) each.dispose?.();

  assert.deepEqual(liveMemory(), before);
  const half = ROUNDS / 2;
  assert.equal(heaps.at(-1), heaps[half - 1], `the heap kept growing: ${heaps}`);
  const drift = Math.min(...frees.slice(-2)) - Math.max(...frees.slice(0, 2));
  assert.ok(drift < DRIFT_BYTES, `free memory kept receding: ${frees}`);
  return {
    count,
    seconds: Math.round((performance.now() - start) / 100) / 10,
    ...liveMemory(),
    firstHeap: heaps[0],
    lastHeap: heaps.at(-1),
    drift,
  };
}
