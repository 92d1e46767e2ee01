import assert from 'node:assert/strict';
import { test } from 'node:test';
import { leb, readSections, SECTION } from '../../scripts/wasm/binary.js';
import { lowerFunction } from '../../scripts/wasm/lower.js';
import { reorderFunctions } from '../../scripts/wasm/reorder.js';

const sized = (bytes) => [...leb(bytes.length), ...bytes];
const load = (offset) => [0x41, 0, 0xfd, 0x00, 0, offset];

/** Runs the plain form of a relaxed instruction on typed arrays of 16 bytes, and gives its result. */
function runLowered(opcode, operands, Result) {
  const code = [0x41, 0, ...operands.flatMap((_, i) => load(16 * i)), 0xfd, ...leb(opcode)];
  const { body, edits } = lowerFunction(new Uint8Array([0, ...code, 0xfd, 0x0b, 0, 0, 0x0b]), 0);
  assert.deepEqual(edits[0].bytes.slice(0, 3), [0xfd, ...leb(opcode)]);
  const module = new WebAssembly.Module(
    new Uint8Array([
      ...[0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 1, 4, 1, 0x60, 0, 0, 3, 2, 1, 0, 5, 3, 1, 0, 1],
      ...[7, ...sized([2, 1, 102, 0, 0, 1, 109, 2, 0]), 10, ...sized([1, ...sized(body)])],
    ]),
  );
  const { f, m } = new WebAssembly.Instance(module).exports;
  operands.forEach((values, i) =>
    new Uint8Array(m.buffer).set(new Uint8Array(values.buffer), 16 * i),
  );
  f();
  return [...new Result(m.buffer.slice(0, 16))];
}

test('a lowered multiply-add rounds twice', () => {
  const factors = Float32Array.of(1 + 2 ** -12, 2, -3, 0.5);
  const sums = Float32Array.of(-1 - 2 ** -11, 1, 2, 3);
  assert.deepEqual(runLowered(0x105, [factors, factors, sums], Float32Array), [0, 5, 11, 3.25]);
});

test('lowered byte dots are exact', () => {
  const bytes = Int8Array.from({ length: 16 }, (_, i) => (i < 4 ? -128 : 37 * i));
  const small = Uint8Array.from({ length: 16 }, (_, i) => (i < 4 ? 127 : (29 * i) % 128));
  const dots = (size) =>
    Array.from({ length: 16 / size }, (_, i) =>
      bytes.slice(i * size, (i + 1) * size).reduce((sum, b, k) => sum + b * small[i * size + k], 0),
    );
  assert.deepEqual(runLowered(0x112, [bytes, small], Int16Array), dots(2));
  const sums = runLowered(0x113, [bytes, small, new Int32Array(4).fill(9)], Int32Array);
  assert.deepEqual(
    sums,
    dots(4).map((dot) => dot + 9),
  );
});

test('an instruction with no plain form stops the build', () => {
  assert.throws(() => lowerFunction(Uint8Array.of(0, 0xfd, 0x80, 0x02, 0x0b), 0), /no plain form/);
  assert.throws(() => lowerFunction(Uint8Array.of(0, 0x1f, 0x0b), 0), /Unknown wasm opcode 31/);
});

test('bytes of a constant are not taken for an instruction', () => {
  const body = Uint8Array.of(0, 0x43, 0xfd, 0x85, 0x02, 0xfe, 0x1a, 0x0b);
  assert.deepEqual(lowerFunction(body, 0), { body, edits: [] });
});

test('reordered functions are still reached by calls, exports and the table', () => {
  const count = 300;
  const indices = Array.from({ length: count }, (_, i) => i);
  const list = (items) => [...leb(items.length), ...items.flat()];
  // Each adds its number, in one of three ways, to what the one before it gives.
  const padding = (i) => Array.from({ length: 12 }, () => [0x41, i % 3, 0x1a]).flat();
  const body = (i) => (i === 0 ? [0x41, 0] : [0x10, ...leb(i - 1), 0x41, ...leb(i, 3), 0x6a]);
  const name = (text) => sized([...Buffer.from(text)]);
  const exported = [
    [...name('table'), 1, 0],
    ...indices.map((i) => [...name(`f${i}`), 0, ...leb(i)]),
  ];
  const assemble = (sections) =>
    Uint8Array.of(
      ...[0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
      ...sections.flatMap(({ id, content }) => [id, ...sized(content)]),
    );
  const original = assemble([
    { id: SECTION.type, content: [1, 0x60, 0, 1, 0x7f] },
    { id: SECTION.import, content: [0] },
    { id: SECTION.function, content: list(indices.map(() => [0])) },
    { id: 4, content: [1, 0x70, 0, ...leb(count + 1)] },
    { id: SECTION.export, content: list(exported) },
    { id: SECTION.element, content: [1, 0, 0x41, 1, 0x0b, ...list(indices.map((i) => leb(i)))] },
    {
      id: SECTION.code,
      content: list(indices.map((i) => sized([0, ...padding(i), ...body(i), 0x0b]))),
    },
  ]);
  const reordered = assemble(reorderFunctions(readSections(original)));
  assert.notDeepEqual(reordered, original);
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(reordered));
  for (const i of indices) {
    assert.equal(exports[`f${i}`](), (i * (i + 1)) / 2);
    assert.equal(exports.table.get(i + 1)(), (i * (i + 1)) / 2);
  }
});
