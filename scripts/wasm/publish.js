// From the linked module, which has relaxed SIMD and atomics, to the published one, which has
// neither. Its first section lists the edits that bring them back: see js/runtime/variants.ts.
import { leb, Reader, readImports, readSections, SECTION } from './binary.js';
import { lowerFunction } from './lower.js';
import { padIndirectCalls } from './pad-calls.js';
import { padHandlers } from './pad-handlers.js';
import { reorderFunctions } from './reorder.js';

/** @import { Edit } from './lower.js' */
/** @typedef {{ body: Uint8Array, edits: Edit[] }} Part */

const SHARED_WITH_MAXIMUM = 3;

/** @type {(bytes: ArrayLike<number>, edits?: Edit[]) => Part} */
const part = (bytes, edits = []) => ({ body: Uint8Array.from(bytes), edits });

/**
 * @param {Part[]} parts
 * @returns {Part}
 */
function join(parts) {
  let start = 0;
  const edits = parts.flatMap(({ body, edits }) => {
    const moved = edits.map((edit) => ({ ...edit, at: edit.at + start }));
    start += body.length;
    return moved;
  });
  return { body: Buffer.concat(parts.map(({ body }) => body)), edits };
}

/** @type {(content: Part) => Part} */
const sized = (content) => join([part(leb(content.body.length)), content]);

/** @param {Uint8Array} content */
function importsPart(content) {
  const memories = readImports(new Reader(content)).filter(({ isFunction }) => !isFunction);
  return part(
    content,
    memories.map(({ at }) => ({ feature: 'shared', at, bytes: [SHARED_WITH_MAXIMUM] })),
  );
}

/** @param {(id: number) => Reader} open */
function codePart(open) {
  const [types, functions, code] = [SECTION.type, SECTION.function, SECTION.code].map(open);
  const parameterCounts = types.list(() => {
    types.byte();
    const [parameters] = [types.sized(), types.sized()];
    return parameters.length;
  });
  const counts = functions.list(() => parameterCounts[functions.number()]);
  const bodies = code.list(() => padHandlers(padIndirectCalls(code.sized())));
  const lowered = bodies.map((body, i) => sized(lowerFunction(body, counts[i])));
  return join([part(leb(bodies.length)), ...lowered]);
}

/**
 * The data segments as one.
 * @param {Reader} reader
 */
function mergeData(reader) {
  const segments = reader.list(() => {
    if (reader.byte() !== 0 || reader.byte() !== 0x41) throw new Error('Unexpected data segment');
    const address = reader.number();
    reader.byte();
    return { address, bytes: reader.sized() };
  });
  const address = Math.min(...segments.map((segment) => segment.address));
  const end = Math.max(...segments.map((segment) => segment.address + segment.bytes.length));
  const bytes = new Uint8Array(end - address);
  for (const segment of segments) bytes.set(segment.bytes, segment.address - address);
  return { address, bytes };
}

/**
 * A worker's instance must not write the data again, so for shared memory the section is hidden, as
 * a custom one with an empty name, and `init` copies the data once.
 * @param {{ address: number, bytes: Uint8Array }} data
 */
function dataSection({ address, bytes }) {
  /** @type {Edit[]} */
  const toZero = [{ feature: 'shared', at: 0, bytes: [0] }];
  const header = part([1, 0, 0x41, ...leb(address, 5), 0x0b], toZero);
  return join([part([SECTION.data], toZero), sized(join([header, sized(part(bytes))]))]);
}

/**
 * Groups one feature's edits by their bytes, each with the distances between its places.
 * @param {Edit[]} edits
 * @param {Edit['feature']} wanted
 */
function patchOf(edits, wanted) {
  /** @type {Map<string, { bytes: number[], gaps: number[], last: number }>} */
  const groups = new Map();
  for (const { at, bytes } of edits.filter(({ feature }) => feature === wanted)) {
    const group = groups.get(String(bytes)) ?? { bytes, gaps: [], last: 0 };
    group.gaps.push(at - group.last);
    groups.set(String(bytes), { ...group, last: at });
  }
  return [...groups.values()].map(({ bytes, gaps }) => ({ bytes, gaps }));
}

/**
 * @param {Uint8Array} linked
 * @returns {Uint8Array}
 */
export function publishedWasm(linked) {
  // The linker's start function only zeroes statics: needless in a new memory, and fatal in a worker.
  const dropped = [SECTION.start, SECTION.dataCount];
  const kept = readSections(linked).filter(({ id }) => !dropped.includes(id));
  // A development build has a section of names, which go by the functions' order.
  const sections = kept.some(({ id }) => id === SECTION.custom) ? kept : reorderFunctions(kept);
  /** @type {(wanted: number) => Reader} */
  const open = (wanted) => new Reader(sections.filter(({ id }) => id === wanted)[0].content);
  const data = mergeData(open(SECTION.data));
  const parts = sections.map(({ id, content }) => {
    if (id === SECTION.data) return dataSection(data);
    if (id === SECTION.code) return join([part([id]), sized(codePart(open))]);
    return join([part([id]), sized(id === SECTION.import ? importsPart(content) : part(content))]);
  });
  const { body, edits } = join(parts);
  const throughData = parts.slice(0, sections.findIndex(({ id }) => id === SECTION.data) + 1);
  const end = throughData.reduce((sum, each) => sum + each.body.length, 0);
  const variants = JSON.stringify({
    relaxed: patchOf(edits, 'relaxed'),
    shared: patchOf(edits, 'shared'),
    data: { address: data.address, begin: end - data.bytes.length, end },
  });
  const first = Buffer.from(`\x08variants${variants}`);
  const header = [...linked.subarray(0, 8), SECTION.custom, ...leb(first.length, 3)];
  return Buffer.concat([Uint8Array.from(header), first, body]);
}
