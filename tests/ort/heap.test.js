// Apps never dispose of tensors, and a loop of awaits lets no finalizer run.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import * as sw from 'stridewise';
import { InferenceSession, Tensor } from 'stridewise/ort';
import { decoder, HEAD_SIZE, HEADS } from './models.js';

const emptyCache = () => new Tensor('float32', [], [1, HEADS, 0, HEAD_SIZE]);

/** Each element of head h is `id + h / 2`. */
const tokenOf = (id) =>
  new Tensor(
    Float32Array.from({ length: HEADS * HEAD_SIZE }, (_, i) => id + Math.floor(i / HEAD_SIZE) / 2),
    [1, HEADS, 1, HEAD_SIZE],
  );

const cacheOf = (ids) =>
  Float32Array.from(
    Array.from({ length: HEADS }, (_, head) =>
      ids.flatMap((id) => Array(HEAD_SIZE).fill(id + head / 2)),
    ).flat(),
  );

async function generate(session, tokens) {
  let past = emptyCache();
  for (let id = 0; id < tokens; id++) {
    const { logits, present } = await session.run({ token: tokenOf(id), past });
    assert.equal(logits.data.length, HEADS * HEAD_SIZE);
    past = present;
  }
  return past;
}

test('a thousand generations leave the heap level', async () => {
  const session = await InferenceSession.create(decoder);
  for (let i = 0; i < 10; i++) await generate(session, 20);
  const settled = sw.memory();
  for (let i = 0; i < 1000; i++) await generate(session, 20);
  assert.deepEqual(sw.memory(), settled);
  await session.release();
});

test('a hundred sessions leave nothing on the heap, and their outputs outlive them', async () => {
  const before = sw.memory();
  const caches = [];
  for (let i = 0; i < 100; i++) {
    const session = await InferenceSession.create(decoder);
    caches.push(await generate(session, 3));
    await (i % 2 ? session.release() : session.handler.dispose());
  }
  assert.deepEqual(sw.memory(), before);
  for (const cache of caches) assert.deepEqual(cache.data, cacheOf([0, 1, 2]));
});

test('a cache that is fed back leaves the heap only when its storage is outgrown', async (t) => {
  const session = await InferenceSession.create(decoder);
  const copies = t.mock.method(sw.Tensor.prototype, 'toTypedArray');
  const cache = await generate(session, 1000);
  const copied = copies.mock.calls.reduce((sum, { result }) => sum + result.length, 0);
  // The logits come to as much as the cache. A copy of it for each token would be 500 times that.
  assert.ok(copied >= cache.size && copied < 6 * cache.size, `${copied / cache.size} times`);
  assert.deepEqual(cache.data, cacheOf(Array.from({ length: 1000 }, (_, id) => id)));
  await session.release();
});

test('every cache stays right, whichever is extended, read, changed or disposed', async () => {
  const action = fc.constantFrom('extend', 'extend', 'extend', 'read', 'change', 'dispose', 'swap');
  // Mostly the latest cache, as in generation; sometimes an earlier one, as in a search.
  const age = fc.oneof(fc.constant(0), fc.constant(0), fc.nat(8));
  const steps = fc.array(fc.tuple(action, age), { minLength: 10, maxLength: 60 });
  const before = sw.memory().bytes;
  const property = fc.asyncProperty(steps, async (list) => {
    const sessions = [
      await InferenceSession.create(decoder),
      await InferenceSession.create(decoder),
    ];
    const caches = [{ tensor: emptyCache(), ids: [] }];
    for (const [id, [what, back]] of list.entries()) {
      const index = Math.max(caches.length - 1 - back, 0);
      const { tensor, ids } = caches[index];
      if (what === 'extend') {
        const { present } = await sessions[0].run({ token: tokenOf(id), past: tensor });
        caches.push({ tensor: present, ids: [...ids, id] });
      } else if (what === 'read') {
        assert.deepEqual(tensor.data, cacheOf(ids));
      } else if (what === 'change') {
        tensor.data.set(cacheOf(ids.fill(-id)));
      } else if (what === 'dispose' && index > 0) {
        caches.splice(index, 1);
        tensor.dispose();
      } else {
        sessions.reverse();
      }
    }
    for (const session of sessions) await session.release();
    for (const { tensor, ids } of caches.reverse()) {
      assert.deepEqual(tensor.data, cacheOf(ids));
      tensor.data.fill(NaN);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
  assert.equal(sw.memory().bytes, before);
});
