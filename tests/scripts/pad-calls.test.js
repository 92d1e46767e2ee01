import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Reader, readSections, SECTION } from '../../scripts/wasm/binary.js';
import { padIndirectCalls } from '../../scripts/wasm/pad-calls.js';

const [NOP, TRY, END, CATCH_ALL] = [0x01, [0x06, 0x40], 0x0b, 0x19];
const [CALL, CATCH, DELEGATE] = [
  [0x11, 3, 0],
  [0x07, 0],
  [0x18, 0],
];

const body = (...code) => Uint8Array.from([0, code, END].flat(2));

test('an indirect call is padded at each edge of a try, and nowhere else', () => {
  for (const edge of [TRY, CATCH, CATCH_ALL, DELEGATE]) {
    assert.deepEqual(padIndirectCalls(body(CALL, CALL, edge)), body(CALL, CALL, NOP, edge));
  }
  const constant = body([0x43, ...CALL, CATCH_ALL]);
  assert.deepEqual(padIndirectCalls(constant), constant);
});

test('the published module has no indirect call at the edge of a try', () => {
  const module = readFileSync(new URL('../../dist/stridewise.wasm', import.meta.url));
  const code = new Reader(readSections(module).find(({ id }) => id === SECTION.code).content);
  const bodies = code.list(() => code.sized());
  assert.ok(bodies.length > 1000);
  assert.equal(bodies.filter((each) => padIndirectCalls(each).length > each.length).length, 0);
});
