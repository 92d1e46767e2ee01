import assert from 'node:assert/strict';
import { test } from 'node:test';
import { freshInstance, installTarball } from './install.js';

const { project } = installTarball();
const MIB = 2 ** 20;

async function started(options) {
  const sw = freshInstance(project);
  await sw.init(options);
  return sw;
}

test('results held while the heap grows are intact', async () => {
  const sw = await started();
  const held = sw.arange(0, 1000, 1).at('::-1');
  const copied = held.toTypedArray();
  const { heapBytes } = sw.memory();
  sw.ones([heapBytes], { dtype: 'uint8' });
  assert.ok(sw.memory().heapBytes > heapBytes);

  const expected = Int32Array.from({ length: 1000 }, (_, i) => 999 - i);
  assert.deepEqual(copied, expected);
  assert.deepEqual(held.toTypedArray(), expected);
});

test('a view can be the source of a tensor that makes the heap grow', async () => {
  const sw = await started();
  const source = sw.arange(0, 8 * MIB, 1);
  const { heapBytes } = sw.memory();
  const copy = sw.tensor(source.view());
  assert.ok(sw.memory().heapBytes > heapBytes);
  assert.equal(copy.size, 8 * MIB);
  assert.ok(copy.view().every((value, i) => value === i));
});

test('tensors above the first 2 GiB of the heap work', async () => {
  const sw = await started();
  const ballast = [1, 2].map(() => sw.zeros([1040 * MIB], { dtype: 'uint8' }));
  // Too large for any gap below the ballast.
  const data = Int32Array.from({ length: 4 * MIB }, (_, i) => i);
  const high = sw.tensor(data);
  assert.ok(high.view().byteOffset > 2 ** 31);
  assert.ok(sw.memory().heapBytes > 2 ** 31);
  assert.ok(sw.memory().bytes > 2 ** 31);
  assert.deepEqual(high.toTypedArray(), data);
  assert.deepEqual(high.at('::-1').copy().at(':2').toArray(), [4 * MIB - 1, 4 * MIB - 2]);
  assert.equal(sw.max(high).item(), 4 * MIB - 1);
  assert.throws(() => high.at(4 * MIB), { code: 'index', message: /4194304/ });
  assert.equal(ballast[1].at(-1).item(), 0);
});

test('shape [65536, 65536] is a memory error with the byte count', async () => {
  const sw = await started();
  assert.throws(() => sw.zeros([65536, 65536]), { code: 'memory', message: /17179869184/ });
});

test('maxBytes caps the heap, and the library works on at the cap', async () => {
  const sw = await started({ maxBytes: 32 * MIB });
  const held = [];
  const fill = () => {
    while (held.length < 32) held.push(sw.ones([MIB], { dtype: 'uint8' }));
  };
  assert.throws(fill, { code: 'memory' });
  assert.ok(held.length >= 26, `only ${held.length} MiB fitted`);
  assert.ok(sw.memory().heapBytes <= 32 * MIB);
  for (const tensor of held) tensor.dispose();
  assert.equal(sw.sum(sw.ones([4 * MIB])).item(), 4 * MIB);
});

test("running out gives the cap, the live bytes and the counts of the user's own", async () => {
  const sw = await started({ maxBytes: 32 * MIB });
  const overflow = () => sw.zeros([64 * MIB]);
  const none = /capped at 33554432 bytes, and 0 live tensors and 0 live graphs hold 0 bytes\)$/;
  assert.throws(overflow, { code: 'memory', message: none });
  const held = sw.zeros([4]);
  const graphs = [1, 2].map(() => sw.graph({}, () => ({ y: sw.ones([25]) })));
  assert.throws(overflow, { message: /1 live tensor and 2 live graphs hold 216 bytes; dispose/ });
  sw.dispose([held, graphs]);
});
