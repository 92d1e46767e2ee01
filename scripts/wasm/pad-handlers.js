// WebKit's optimising compiler inlines each function of up to 200 bytes, and is very slow on the
// nested handlers that result. The kernels, which wait their turn, then run unoptimised.
import { readFunction } from './binary.js';

const [NOP, TRY, END] = [0x01, 0x06, 0x0b];
const LEAST_BYTES = 202;

/** @param {Uint8Array} body */
const hasTry = (body) => readFunction(body).instructions.some(([opcode]) => opcode === TRY);

/**
 * Makes a function with a `try` too long to be inlined.
 * @param {Uint8Array} body
 * @returns {Uint8Array}
 */
export function padHandlers(body) {
  if (body.length >= LEAST_BYTES || !hasTry(body)) return body;
  const padded = new Uint8Array(LEAST_BYTES).fill(NOP);
  padded.set(body.subarray(0, -1));
  return padded.fill(END, -1);
}
