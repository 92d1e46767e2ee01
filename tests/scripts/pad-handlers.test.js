import assert from 'node:assert/strict';
import { test } from 'node:test';
import { padHandlers } from '../../scripts/wasm/pad-handlers.js';

const [NOP, END] = [0x01, 0x0b];
const TRY = [0x06, 0x40, 0x19, END];

const body = (...code) => Uint8Array.from([0, code, END].flat(2));

test('only a short function with a try is padded', () => {
  assert.deepEqual(padHandlers(body(TRY)), body(TRY, Array(196).fill(NOP)));
  for (const kept of [body([0x41, 0x06, 0x1a]), body(Array(300).fill(NOP), TRY)]) {
    assert.equal(padHandlers(kept), kept);
  }
});
