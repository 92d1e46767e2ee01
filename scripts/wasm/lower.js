// Rewrites a function's code for engines without relaxed SIMD or shared memory.
import { ATOMIC, leb, Reader, readInstruction, SIMD } from './binary.js';

/**
 * Where a file may be changed back: `bytes` go at position `at`.
 * @typedef {{ feature: 'relaxed' | 'shared', at: number, bytes: number[] }} Edit
 */

const UNREACHABLE = 0x00;
const NOP = 0x01;
const V128 = 0x7b;
const FIRST_RELAXED_OPCODE = 0x100;

/** @type {(opcode: number) => number[]} */
const simd = (opcode) => [SIMD, ...leb(opcode)];
const [F32_ADD, F32_MUL] = [simd(0xe4), simd(0xe6)];
const [I16_SHL, I16_SHR, I16_ADD, I16_MUL] = [0x8b, 0x8c, 0x8e, 0x95].map(simd);
const [I32_ADD_PAIRS, I32_ADD] = [simd(0x7e), simd(0xae)];
const HIGH_BYTES = [0x41, 8, ...I16_SHR];
const LOW_BYTES = [0x41, 8, ...I16_SHL, ...HIGH_BYTES];
const SPARE_LOCALS = 3;

/**
 * What stands for each relaxed instruction of src/kernels/simd/products.h, by opcode.
 * @param {number} spare the first spare local
 * @returns {Record<number, number[]>}
 */
function plainForms(spare) {
  // With indices of one length, the forms are equally long in all functions.
  const [a, b, c] = [0, 1, 2].map((i) => leb(spare + i, 2));
  const [get, set] = [0x20, 0x21];
  /** @type {(half: number[]) => number[]} */
  const product = (half) => [get, ...a, ...half, get, ...b, ...half, ...I16_MUL];
  const pairs = [set, ...b, set, ...a, ...product(LOW_BYTES), ...product(HIGH_BYTES), ...I16_ADD];
  return {
    0x105: [set, ...c, ...F32_MUL, get, ...c, ...F32_ADD],
    0x112: pairs,
    0x113: [set, ...c, ...pairs, ...I32_ADD_PAIRS, get, ...c, ...I32_ADD],
  };
}

/**
 * Atomics become traps, since only a pool of several threads reaches them.
 * @param {Uint8Array} body
 * @param {number} parameterCount
 * @returns {{ body: Uint8Array, edits: Edit[] }}
 */
export function lowerFunction(body, parameterCount) {
  const reader = new Reader(body);
  const groups = reader.list(() => ({ count: reader.number(), type: reader.byte() }));
  const forms = plainForms(groups.reduce((sum, { count }) => sum + count, parameterCount));
  const locals = [...groups, { count: SPARE_LOCALS, type: V128 }];
  const out = [
    ...leb(locals.length),
    ...locals.flatMap(({ count, type }) => [...leb(count), type]),
  ];
  /** @type {Edit[]} */
  const edits = [];
  while (!reader.isDone) {
    const start = reader.at;
    const { prefix, opcode } = readInstruction(reader);
    if (prefix !== ATOMIC && opcode < FIRST_RELAXED_OPCODE) {
      for (let i = start; i < reader.at; i++) out.push(body[i]);
      continue;
    }
    const original = [...body.subarray(start, reader.at)];
    const plain = prefix === ATOMIC ? original.map(() => UNREACHABLE) : forms[opcode];
    if (!plain) throw new Error(`Relaxed SIMD opcode ${opcode} has no plain form`);
    const bytes = plain.map((_, i) => original[i] ?? NOP);
    edits.push({ feature: prefix === ATOMIC ? 'shared' : 'relaxed', at: out.length, bytes });
    out.push(...plain);
  }
  return { body: edits.length > 0 ? Uint8Array.from(out) : body, edits };
}
