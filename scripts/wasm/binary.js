// As much of WebAssembly's binary format as it takes to find sections and instructions.

export class Reader {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.at = 0;
  }

  get isDone() {
    return this.at >= this.bytes.length;
  }

  byte() {
    return this.bytes[this.at++];
  }

  /** An unsigned LEB128 number. It also steps over a signed one. */
  number() {
    let value = 0;
    for (let scale = 1, byte = 0x80; byte & 0x80; scale *= 128) {
      byte = this.byte();
      value += (byte & 0x7f) * scale;
    }
    return value;
  }

  /** Bytes that follow their count. */
  sized() {
    const length = this.number();
    return this.bytes.subarray(this.at, (this.at += length));
  }

  /**
   * Items that follow their count.
   * @template T
   * @param {() => T} item
   */
  list(item) {
    return Array.from({ length: this.number() }, item);
  }
}

/**
 * An unsigned LEB128 number, padded to at least `length` bytes.
 * @param {number} value
 * @returns {number[]}
 */
export function leb(value, length = 1) {
  if (value < 128 && length <= 1) return [value];
  return [(value & 0x7f) | 0x80, ...leb(value >>> 7, length - 1)];
}

export const SECTION = {
  custom: 0,
  type: 1,
  import: 2,
  function: 3,
  export: 7,
  start: 8,
  element: 9,
  code: 10,
  data: 11,
  dataCount: 12,
};

/** @typedef {{ id: number, content: Uint8Array }} Section */

/**
 * A module's sections, in order.
 * @param {Uint8Array} module
 * @returns {Section[]}
 */
export function readSections(module) {
  const reader = new Reader(module.subarray(8));
  const sections = [];
  while (!reader.isDone) sections.push({ id: reader.byte(), content: reader.sized() });
  return sections;
}

/**
 * The functions and the memory that a module imports, and where the type of each starts.
 * @param {Reader} reader
 */
export function readImports(reader) {
  return reader.list(() => {
    reader.sized();
    reader.sized();
    const isFunction = reader.byte() === 0;
    const at = reader.at;
    // A function's type; or the memory's flags, initial size and maximum.
    for (let i = isFunction ? 1 : 3; i > 0; i--) reader.number();
    return { isFunction, at };
  });
}

export const SIMD = 0xfd;
export const ATOMIC = 0xfe;
const BULK = 0xfc;

/**
 * The immediates of each range of opcodes: so many LEB128 numbers, then so many bytes.
 * @type {Record<number, [first: number, last: number, numbers: number, bytes?: number][]>}
 */
const IMMEDIATES = {
  0: [
    [0x00, 0x01, 0],
    [0x02, 0x04, 1], // block, loop, if
    [0x05, 0x05, 0],
    [0x06, 0x09, 1], // try, catch, throw, rethrow
    [0x0b, 0x0b, 0],
    [0x0c, 0x0e, 1], // br, br_if, and the default of br_table
    [0x0f, 0x0f, 0],
    [0x10, 0x10, 1], // call
    [0x11, 0x11, 2], // call_indirect
    [0x18, 0x18, 1], // delegate
    [0x19, 0x1b, 0],
    [0x20, 0x24, 1], // locals and globals
    [0x28, 0x3e, 2], // loads and stores
    [0x3f, 0x42, 1], // memory.size, memory.grow, integer constants
    [0x43, 0x43, 0, 4],
    [0x44, 0x44, 0, 8],
    [0x45, 0xc4, 0],
  ],
  [BULK]: [
    [0x00, 0x07, 0],
    [0x0a, 0x0a, 2], // memory.copy
    [0x0b, 0x0b, 1], // memory.fill
  ],
  [SIMD]: [
    [0x00, 0x0b, 2], // loads and the store
    [0x0c, 0x0d, 0, 16], // v128.const, shuffle
    [0x0e, 0x14, 0],
    [0x15, 0x22, 0, 1], // lanes
    [0x23, 0x53, 0],
    [0x54, 0x5b, 2, 1], // loads and stores of a lane
    [0x5c, 0x5d, 2],
    [0x5e, 0x113, 0],
  ],
  [ATOMIC]: [
    [0x00, 0x02, 2],
    [0x10, 0x4e, 2],
  ],
};

/**
 * Steps over one instruction, and gives its opcode. Most have the prefix 0.
 * @param {Reader} reader
 */
export function readInstruction(reader) {
  const first = reader.byte();
  const [prefix, opcode] = first >= BULK ? [first, reader.number()] : [0, first];
  const row = IMMEDIATES[prefix]?.find(([low, high]) => opcode >= low && opcode <= high);
  if (!row) throw new Error(`Unknown wasm opcode ${opcode} with prefix ${prefix}`);
  if (first === 0x0e) reader.list(() => reader.number());
  for (let i = 0; i < row[2]; i++) reader.number();
  reader.at += row[3] ?? 0;
  return { prefix, opcode };
}

/**
 * A function's declarations of locals, and the bytes of each instruction.
 * @param {Uint8Array} body
 */
export function readFunction(body) {
  const reader = new Reader(body);
  reader.list(() => [reader.number(), reader.byte()]);
  const locals = body.subarray(0, reader.at);
  const instructions = [];
  while (!reader.isDone) {
    const start = reader.at;
    readInstruction(reader);
    instructions.push(body.subarray(start, reader.at));
  }
  return { locals, instructions };
}
