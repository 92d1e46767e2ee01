// Renumbers a module's functions, so that those which are alike lie together.
import { leb, Reader, readFunction, readImports, SECTION } from './binary.js';
import { orderBySimilarity } from './similarity.js';

/** @import { Section } from './binary.js' */
/** @typedef {(index: number) => number[]} Renumber */

const CALL = 0x10;
/** wasm-opt has given these, which take one byte, to the functions that are called most. */
const SHORT_INDICES = 128;

/** @type {(items: ArrayLike<number>[]) => Uint8Array} */
const listOf = (items) =>
  Buffer.concat([leb(items.length), ...items].map((item) => Uint8Array.from(item)));

/**
 * @param {Uint8Array} body
 * @param {Renumber} renumber
 */
function renumberCalls(body, renumber) {
  const { locals, instructions } = readFunction(body);
  const out = [...locals];
  for (const bytes of instructions) {
    if (bytes[0] === CALL) out.push(CALL, ...renumber(new Reader(bytes.subarray(1)).number()));
    else out.push(...bytes);
  }
  return [...leb(out.length), ...out];
}

/**
 * @param {Reader} reader
 * @param {Renumber} renumber
 */
function renumberExport(reader, renumber) {
  const [name, kind, index] = [reader.sized(), reader.byte(), reader.number()];
  return [...leb(name.length), ...name, kind, ...(kind === 0 ? renumber(index) : leb(index))];
}

/**
 * @param {Reader} reader
 * @param {Renumber} renumber
 */
function renumberTable(reader, renumber) {
  const header = [reader.byte(), reader.byte(), reader.byte(), reader.byte()];
  if (String(header) !== String([0, 0x41, 1, 0x0b])) throw new Error('Unexpected element segment');
  return [...header, ...listOf(reader.list(() => renumber(reader.number())))];
}

/**
 * @param {Section[]} sections with no start function and no names
 * @returns {Section[]}
 */
export function reorderFunctions(sections) {
  /** @type {(wanted: number) => Reader} */
  const open = (wanted) => new Reader(sections.filter(({ id }) => id === wanted)[0].content);
  const imported = readImports(open(SECTION.import)).filter(({ isFunction }) => isFunction).length;
  const [functions, code] = [SECTION.function, SECTION.code].map(open);
  const types = functions.list(() => leb(functions.number()));
  const bodies = code.list(() => code.sized());

  const short = SHORT_INDICES - imported;
  const order = [
    ...orderBySimilarity(bodies.slice(0, short)),
    ...orderBySimilarity(bodies.slice(short)).map((index) => index + short),
  ];
  const places = new Map(order.map((index, place) => [index + imported, place + imported]));
  /** @type {Renumber} */
  const renumber = (index) => leb(places.get(index) ?? index);

  /** @type {Record<number, (reader: Reader) => ArrayLike<number>[]>} */
  const rewrites = {
    [SECTION.function]: () => order.map((index) => types[index]),
    [SECTION.export]: (reader) => reader.list(() => renumberExport(reader, renumber)),
    [SECTION.element]: (reader) => reader.list(() => renumberTable(reader, renumber)),
    [SECTION.code]: () => order.map((index) => renumberCalls(bodies[index], renumber)),
  };
  return sections.map(({ id, content }) => ({
    id,
    content: id in rewrites ? listOf(rewrites[id](new Reader(content))) : content,
  }));
}
