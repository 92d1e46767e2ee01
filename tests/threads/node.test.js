import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { describe, test } from 'node:test';
import { promisify } from 'node:util';
import { root } from '../../scripts/lib/run.js';
import { RELAXED_SIMD_FLAGS } from '../../scripts/lib/variants.js';

/**
 * Runs the body of an async function in a new process, which must end by itself, and gives what it
 * returns. `before` runs ahead of the import, and may replace `threads.Worker`.
 */
async function inNode(body, { before = '', flags = [] } = {}) {
  const source = `
    import threads from 'node:worker_threads';
    import { readFileSync } from 'node:fs';
    import * as work from './tests/threads/work.js';
    ${before};
    const sw = await import('stridewise');
    const failure = (action) => { try { action(); } catch ({ code, message }) { return { code, message }; } };
    console.log(JSON.stringify(await (async () => { ${body} })()));`;
  const args = [...flags, '--input-type=module', '-e', source];
  const options = { cwd: root, timeout: 120_000 };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, options);
  assert.equal(stderr, '');
  return JSON.parse(stdout);
}

/** Workers whose `source` and `options` go through this code first. They are kept in `made`. */
const workersWith = (change) => `
  const made = [];
  threads.Worker = class extends threads.Worker {
    constructor(source, options) { ${change}; super(source, options); made.push(this); }
  }`;

const hashesWith = (options, flags) =>
  inNode(
    `await sw.init(${JSON.stringify(options)}); await work.withAllWorkers(sw);
     return { ...work.hashes(sw), ...sw.engine() };`,
    { flags },
  );

describe('threads in Node', { concurrency: 2 }, () => {
  test('results are the same bits at any count, and relaxed SIMD changes only products', async () => {
    const plain = await hashesWith({ threads: 1, reproducible: true });
    const relaxed = await hashesWith({ threads: 1 }, RELAXED_SIMD_FLAGS);
    assert.deepEqual([plain.relaxedSimd, relaxed.relaxedSimd], [false, true]);
    assert.deepEqual(relaxed.others, plain.others);
    for (const threads of [2, 5]) {
      const counts = { threads, workers: threads - 1 };
      const exact = await hashesWith({ threads, reproducible: true }, RELAXED_SIMD_FLAGS);
      assert.deepEqual(exact, { ...plain, ...counts });
      assert.deepEqual(await hashesWith({ threads }, RELAXED_SIMD_FLAGS), {
        ...relaxed,
        ...counts,
      });
    }
  });

  test('workers start only for large work, and then sleep', async () => {
    const body = `
      await sw.init();
      const { threads } = sw.engine();
      await sw.init({ threads: threads > 1 ? 3 : 1 });
      for (let i = 0; i < 1000; i++) sw.scope(() => sw.ones([32, 32]).matmul(sw.ones([32, 32])).sum());
      const early = made.length;
      await work.withAllWorkers(sw);
      // The engine compiles in the background for a while, so the quietest spell counts.
      let idle = Infinity;
      for (let spell = 0; spell < 20 && idle > 0.1; spell++) {
        const before = process.cpuUsage();
        await work.pause(200);
        idle = Math.min(idle, process.cpuUsage(before).user / 200_000);
      }
      return { threads, early, late: made.length, sleeps: idle <= 0.1 };`;
    const threads = Math.min(4, availableParallelism());
    const expected = { threads, early: 0, late: threads > 1 ? 2 : 0, sleeps: true };
    assert.deepEqual(await inNode(body, { before: workersWith('') }), expected);
  });

  test('a bad index or a full heap in large work is an ordinary error', async () => {
    const body = `
      await sw.init({ threads: 3, maxBytes: 2 ** 25 }); await work.withAllWorkers(sw);
      const x = sw.ones([1024, 1024]);
      const indices = sw.zeros([1024, 1024], { dtype: 'int32' });
      indices.set('1000, 7', 1024);
      const before = sw.memory().bytes;
      const errors = [
        failure(() => sw.gatherElements(x, indices, { axis: 1 })),
        failure(() => sw.scope(() => { for (;;) sw.add(x, x.transpose()); })),
      ];
      return [...errors.map(({ code }) => code), sw.memory().bytes - before, work.largeProduct(sw), sw.engine().workers];`;
    assert.deepEqual(await inNode(body), ['index', 'memory', 0, 512, 2]);
  });

  test('workers copy into a heap that has just grown', async () => {
    const body = `
      await sw.init({ threads: 3 }); await work.withAllWorkers(sw);
      const x = sw.ones([2 ** 19]);
      return Array.from({ length: 60 }, () => x.copy().sum().item());`;
    assert.deepEqual(await inNode(body), Array(60).fill(2 ** 19));
  });

  test('data at any alignment reaches a shared heap whole', async () => {
    const body = `
      await sw.init({ threads: 2 });
      const bytes = Uint8Array.from({ length: 50_000 }, (_, i) => i % 251);
      return [0, 1, 4, 7].map((skip) =>
        Buffer.compare(sw.tensor(bytes.subarray(skip)).toTypedArray(), bytes.subarray(skip)));`;
    assert.deepEqual(await inNode(body), [0, 0, 0, 0]);
  });

  for (const [name, change] of Object.entries({
    'cannot be made': `throw new Error('forbidden')`,
    'fail as they start': `source = 'throw 1'`,
    'never start': `source = 'setInterval(() => {}, 1000)'`,
  })) {
    test(`calls work if workers ${name}`, async () => {
      const body = `
        await sw.init({ threads: 3 });
        const first = work.largeProduct(sw);
        await work.pause(100);
        return [first, work.largeProduct(sw), sw.engine().workers];`;
      assert.deepEqual(await inNode(body, { before: workersWith(change) }), [512, 512, 0]);
    });
  }

  test('calls work after workers are ended between them', async () => {
    const body = `
      await sw.init({ threads: 3 }); await work.withAllWorkers(sw);
      await Promise.all(made.map((worker) => worker.terminate()));
      return work.largeProduct(sw);`;
    assert.equal(await inNode(body, { before: workersWith('') }), 512);
  });

  // With this stack, a product's scratch lies outside the heap.
  const TRAPS = 'options.workerData.stack = 4096';
  for (const [name, change] of Object.entries({
    traps: TRAPS,
    vanishes: `${TRAPS}; source = source.replace('abandon(thread)', '')`,
  })) {
    test(`a worker that ${name} in a task fails that call alone`, async () => {
      const body = `
        await sw.init({ threads: 2 });
        let error;
        while (!(error = failure(() => work.largeProduct(sw))));
        return [error.code, error.message, work.largeProduct(sw), sw.engine().threads];`;
      const [code, message, ...after] = await inNode(body, { before: workersWith(change) });
      assert.deepEqual([code, ...after], ['state', 512, 1]);
      assert.match(message, /worker thread stopped/);
    });
  }

  test('one thread runs where shared memory is refused', async () => {
    const before = `
      WebAssembly.Memory = class extends WebAssembly.Memory {
        constructor(limits) { if (limits.shared) throw new RangeError('Out of memory'); super(limits); }
      }`;
    const body = `await sw.init({ threads: 4 }); return [work.largeProduct(sw), sw.engine().threads];`;
    assert.deepEqual(await inNode(body, { before }), [512, 1]);
  });

  test('given bytes gain threads and stay as they were; a compiled module is plain', async () => {
    const engineWith = (wasm) =>
      inNode(
        `const bytes = readFileSync('dist/stridewise.wasm');
         await sw.init({ wasm: ${wasm}, threads: 2 }); await work.withAllWorkers(sw);
         return [...Object.values(sw.engine()), bytes.equals(readFileSync('dist/stridewise.wasm'))];`,
        { flags: RELAXED_SIMD_FLAGS },
      );
    assert.deepEqual(await engineWith('bytes'), [2, 1, true, true]);
    assert.deepEqual(await engineWith('new WebAssembly.Module(bytes)'), [1, 0, false, true]);
  });

  test('init checks threads and reproducible', async () => {
    const body = `
      const message = (options) => sw.init(options).then(() => 'fine', (error) => error.code + ' ' + error.message);
      const early = [{ threads: 0 }, { threads: 65 }, { threads: 1.5 }, { reproducible: 1 }];
      return Promise.all([...early, { threads: 64, maxBytes: 2 ** 22 }, { reproducible: true }].map(message))
        .then((messages) => [...messages, sw.engine().threads]);`;
    const messages = await inNode(body);
    for (const message of messages.slice(0, 3)) assert.match(message, /^value init: threads must/);
    assert.match(messages[3], /^value init: reproducible must/);
    const fixed = 'state init: reproducible is true, but an earlier call fixed it at false';
    assert.deepEqual(messages.slice(4), ['fine', fixed, 1]);
  });
});
