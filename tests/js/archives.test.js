// .npz and safetensors files, and raw bytes. tests/numpy/archive_files.py wrote the files.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { afterEach, test } from 'node:test';
import { inflateRawSync } from 'node:zlib';
import fc from 'fast-check';
import * as sw from 'stridewise';
import { assertClean, runs } from '../boundary/support.js';
import { assertFails } from '../support/tensors.js';

await sw.init({ maxBytes: 2 ** 24 });
afterEach(() => assert.equal(sw.memory().tensors, 0));

const recorded = JSON.parse(readFileSync(new URL('../numpy/archive-files.json', import.meta.url)));
const file = (name) => Buffer.from(recorded[name], 'base64');
const ARCHIVES = ['stored', 'compressed', 'piped', 'zip64'];

/** Disposes the tensors too. */
function assertHolds(tensors, expected = recorded.arrays) {
  assert.deepEqual(Object.keys(tensors).sort(), Object.keys(expected).sort());
  for (const [name, x] of Object.entries(tensors)) {
    const [dtype, shape, values] = expected[name];
    const elements = [x.toArray()].flat(Infinity).map(Number);
    assert.deepEqual([x.dtype, x.shape, elements], [dtype, shape, values.map(Number)], name);
  }
  sw.dispose(tensors);
}

function withHeader(header, dataBytes) {
  const text = Buffer.from(JSON.stringify(header));
  return Buffer.concat([
    Buffer.from(BigUint64Array.of(BigInt(text.length)).buffer),
    text,
    Buffer.alloc(dataBytes),
  ]);
}

/** Where the directory's record of each entry starts. */
const directoryOf = (archive) =>
  [...archive.toString('latin1').matchAll(/PK.{2}/gs)]
    .filter(([tag]) => tag.endsWith('\x01\x02'))
    .map(({ index }) => index);

test("NumPy's archives load whole", async () => {
  for (const name of ARCHIVES) assertHolds(await sw.fromNpz(file(name)));
});

test('safetensors files load whole, with narrow floats as float32', () => {
  assertHolds(sw.fromSafetensors(file('safetensors')));
  assertHolds(sw.fromSafetensors(file('narrow')), recorded.narrowArrays);
});

test('what is written reads back, from views too', async () => {
  for (const write of [sw.toNpz, (all) => sw.toNpz(all, { compress: true }), sw.toSafetensors]) {
    const all = sw.fromSafetensors(file('safetensors'));
    const written = sw.scope(() => [write({ ...all, int32: all.int32.T.copy().T })]);
    sw.dispose(all);
    const read = write === sw.toSafetensors ? sw.fromSafetensors : sw.fromNpz;
    assertHolds(await read(await written[0]));
  }
  assert.deepEqual(await sw.fromNpz(await sw.toNpz({})), {});
});

test('a compressed entry is the deflated .npy file, and safetensors data is aligned', async () => {
  const x = new Float32Array(1000);
  const archive = Buffer.from(await sw.toNpz({ x }, { compress: true }));
  const stored = archive.subarray(30 + 'x.npy'.length, directoryOf(archive)[0]);
  assert.ok(stored.length < 200);
  assert.deepEqual(new Uint8Array(inflateRawSync(stored)), sw.toNpy(x));

  const written = Buffer.from(
    sw.toSafetensors({ a: Uint8Array.of(1), b: [2n] }, { metadata: { k: 'v' } }),
  );
  const length = written.readUint32LE(0);
  assert.equal(length % 8, 0);
  assert.deepEqual(JSON.parse(written.subarray(8, 8 + length)), {
    __metadata__: { k: 'v' },
    b: { dtype: 'I64', shape: [1], data_offsets: [0, 8] },
    a: { dtype: 'U8', shape: [1], data_offsets: [8, 9] },
  });
});

test('a file cut anywhere is named as truncated', async () => {
  const [archive, weights] = [file('compressed'), file('safetensors')];
  for (let length = 4; length < archive.length; length += 7) {
    await assert.rejects(sw.fromNpz(archive.subarray(0, length)), {
      code: 'value',
      message: /truncated/,
    });
  }
  for (let length = 0; length < weights.length; length++) {
    assertFails(() => sw.fromSafetensors(weights.subarray(0, length)), 'value', 'truncated');
  }
});

test('a safetensors header must account for its bytes', () => {
  const entry = (start, end, more) => ({
    dtype: 'U8',
    shape: [end - start],
    data_offsets: [start, end],
    ...more,
  });
  for (const [header, message] of [
    [{ a: entry(0, 4), b: entry(3, 8) }, '"a" and "b" overlap'],
    [{ a: entry(0, 2 ** 40) }, 'truncated'],
    [{ a: entry(0, 4, { shape: [5] }) }, 'tensor "a": U8 [5] takes 5 bytes'],
    [{ a: entry(0, 8, { dtype: 'C64' }) }, 'the dtype "C64" is not supported'],
    [[], 'the header must be an object'],
  ]) {
    assertFails(() => sw.fromSafetensors(withHeader(header, 8)), 'value', message);
  }
  assertFails(() => sw.fromSafetensors(file('stored')), 'value', 'a zip archive');
  assertFails(() => sw.fromSafetensors(Buffer.from('<html>Sign in')), 'value', 'an HTML page');
});

test('an archive may not overlap itself, fail its checksum, or inflate past the heap or its own word', async () => {
  const zeros = new Uint8Array(2 ** 22);
  const changed = async (compress, change) => {
    const archive = Buffer.from(await sw.toNpz({ a: [1], b: zeros }, { compress }));
    change(archive, directoryOf(archive)[1]);
    return sw.fromNpz(archive);
  };
  for (const [compress, change, code, message] of [
    [
      true,
      (archive, b) => archive.writeUint32LE(0, b + 42),
      'value',
      /"a.npy" and "b.npy" overlap/,
    ],
    [true, (archive, b) => archive.writeUint32LE(2 ** 30, b + 24), 'memory', /capped at 16777216/],
    [true, (archive, b) => archive.writeUint32LE(200, b + 24), 'value', /"b.npy" is damaged/],
    [true, (archive, b) => archive.writeUint16LE(12, b + 10), 'value', /method 12/],
    [false, (archive) => archive.writeUint8(1, 1000), 'value', /"b.npy" is damaged/],
  ]) {
    await assert.rejects(changed(compress, change), { code, message });
  }
  await assert.rejects(sw.fromNpz(sw.toNpy([1])), /fromNpz: the file is an .npy file, not an .npz/);
});

test('fuzzed files give tensors or a clean error, and leak nothing', async () => {
  const place = fc.noBias(fc.nat());
  const bytes = fc.oneof(
    fc.uint8Array({ minLength: 1, maxLength: 4 }),
    fc
      .constantFrom('\xff\xff\xff\xff', '\0\0\0\0', '9', '-1', '1e99', '"', '[]', '{}', 'null', '')
      .map((text) => Buffer.from(text, 'latin1')),
  );
  const edits = fc.array(fc.tuple(place, bytes, fc.nat(3)), { minLength: 1, maxLength: 3 });
  const seen = new Set();
  const source = fc.noBias(fc.constantFrom(...ARCHIVES, 'safetensors', 'safetensors', 'narrow'));
  const property = fc.asyncProperty(source, edits, async (name, list) => {
    let fuzzed = file(name);
    for (const [where, inserted, kind] of list) {
      const at = where % fuzzed.length;
      // Most edits keep the length, and with it the offsets that lead further in.
      const rest = fuzzed.subarray(at + (kind > 0 ? inserted.length : 1));
      fuzzed = Buffer.concat([fuzzed.subarray(0, at), inserted, rest]);
    }
    const isArchive = ARCHIVES.includes(name);
    try {
      sw.dispose(isArchive ? await sw.fromNpz(fuzzed) : sw.fromSafetensors(fuzzed));
      seen.add(`${isArchive} read`);
    } catch (error) {
      assertClean(sw, error);
      seen.add(`${isArchive} refused`);
    }
    assert.equal(sw.memory().bytes, 0);
  });
  await fc.assert(property, runs(1000));
  assert.equal(seen.size, 4);
});

test('raw bytes are read as a dtype, at any alignment', () => {
  const bytes = Buffer.from([9, 1, 0, 0xff, 0xff]).subarray(1);
  sw.scope(() => {
    assert.deepEqual(sw.fromBuffer(bytes, { dtype: 'int16', shape: [-1, 1] }).toArray(), [
      [1],
      [-1],
    ]);
    assert.deepEqual(sw.tensor(Float32Array.of(2.5).buffer, { dtype: 'float32' }).toArray(), [2.5]);
    assertFails(() => sw.fromBuffer(bytes, { dtype: 'float64' }), 'shape', '4 bytes are not');
  });
});
