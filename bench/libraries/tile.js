// The limit of a product: a bare wasm loop that does as much arithmetic, on a tile of 2 rows by 4
// vectors whose operands stay in the first-level cache.
import { leb, SIMD } from '../../scripts/wasm/binary.js';

const DEPTH = 256;
const [ROWS, VECTORS] = [2, 4];
const PANEL = ROWS * DEPTH * 4;

/** @type {(opcode: number, ...immediates: number[]) => number[]} */
const simd = (opcode, ...immediates) => [SIMD, ...leb(opcode), ...immediates];
/** @type {(local: number) => number[]} */
const get = (local) => [0x20, local];
/** @type {(local: number) => number[]} */
const set = (local) => [0x21, local];
/** @type {(value: number) => number[]} */
const constant = (value) => [0x41, ...leb(value, 3)];
/** @type {(bytes: number[]) => number[]} */
const sized = (bytes) => [...leb(bytes.length), ...bytes];
/** @type {(count: number, code: (i: number) => number[]) => number[]} */
const repeat = (count, code) => Array.from({ length: count }, (_, i) => code(i)).flat();

/** Each takes two vectors from the stack, and leaves their product plus the local `sum`. */
const STEPS = {
  /** @param {number} sum */
  fused: (sum) => [...get(sum), ...simd(0x105)],
  /** @param {number} sum */
  float: (sum) => [...simd(0xe6), ...get(sum), ...simd(0xe4)],
  /** i32x4.dot_i16x8_s, which 8-bit products use. @param {number} sum */
  integer: (sum) => [...simd(0xba), ...get(sum), ...simd(0xae)],
};

/** A module whose function `f` computes one tile. @param {(sum: number) => number[]} step */
function tileModule(step) {
  const [left, right, firstSum] = [0, 1, 2];
  const sums = ROWS * VECTORS;
  const [firstRow, firstVector] = [firstSum + sums, firstSum + sums + ROWS];
  /** @type {(local: number, bytes: number) => number[]} */
  const advance = (local, bytes) => [...get(local), ...constant(bytes), 0x6a, ...set(local)];
  const loop = [
    // v128.load32_splat, and v128.load
    ...repeat(ROWS, (i) => [
      ...get(left),
      ...simd(0x09, 2, ...leb(i * DEPTH * 4)),
      ...set(firstRow + i),
    ]),
    ...repeat(VECTORS, (i) => [
      ...get(right),
      ...simd(0x00, 4, ...leb(PANEL + i * 16)),
      ...set(firstVector + i),
    ]),
    ...repeat(sums, (i) => [
      ...get(firstRow + Math.floor(i / VECTORS)),
      ...get(firstVector + (i % VECTORS)),
      ...step(firstSum + i),
      ...set(firstSum + i),
    ]),
    ...advance(left, 4),
    ...advance(right, VECTORS * 16),
    // Again, unless left is at its end.
    ...[...get(left), ...constant(DEPTH * 4), 0x47, 0x0d, 0],
  ];
  const stores = repeat(sums, (i) => [
    ...get(right),
    ...get(firstSum + i),
    ...simd(0x0b, 4, ...leb(PANEL + 16 * i)),
  ]);
  const body = [
    2,
    2,
    0x7f,
    sums + ROWS + VECTORS,
    0x7b,
    0x03,
    0x40,
    ...loop,
    0x0b,
    ...stores,
    0x0b,
  ];
  return new Uint8Array([
    ...[0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    ...[1, ...sized([1, 0x60, 0, 0])],
    ...[3, ...sized([1, 0])],
    ...[5, ...sized([1, 0, 1])],
    ...[7, ...sized([1, 1, 'f'.charCodeAt(0), 0, 0])],
    ...[10, ...sized([1, ...sized(body)])],
  ]);
}

/** @type {import('../types.js').Library['prepare']} */
export function prepare({ arithmetic }) {
  if (!arithmetic) return undefined;
  const { operations, kind } = arithmetic;
  const fuses = kind === 'float' && WebAssembly.validate(tileModule(STEPS.fused));
  const module = new WebAssembly.Module(tileModule(STEPS[fuses ? 'fused' : kind]));
  const tile = /** @type {() => void} */ (new WebAssembly.Instance(module).exports.f);
  const lanes = kind === 'float' ? 4 : 8;
  const tiles = operations / (2 * lanes * ROWS * VECTORS * DEPTH);
  return {
    run() {
      for (let i = 0; i < tiles; i++) tile();
    },
    read: () => [],
  };
}
