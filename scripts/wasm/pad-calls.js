// WebKit's interpreter takes an indirect call to lie at the instruction after it. At the edge of a
// `try`, an exception then goes to the wrong handler: https://bugs.webkit.org/show_bug.cgi?id=299629
import { readFunction } from './binary.js';

const NOP = 0x01;
const CALL_INDIRECT = 0x11;
/** try, catch, delegate, catch_all */
const EDGES_OF_TRY = [0x06, 0x07, 0x18, 0x19];

/**
 * Puts a `nop` between each indirect call and an edge of a `try` that follows it.
 * @param {Uint8Array} body
 * @returns {Uint8Array}
 */
export function padIndirectCalls(body) {
  const { locals, instructions } = readFunction(body);
  const out = [...locals];
  instructions.forEach((bytes, i) => {
    out.push(...bytes);
    if (bytes[0] === CALL_INDIRECT && EDGES_OF_TRY.includes(instructions[i + 1][0])) out.push(NOP);
  });
  return Uint8Array.from(out);
}
