// What may include or import what. docs/architecture.md gives the reasons.
import { posix } from 'node:path';

const FAMILIES = `simd copy core elementwise layout indexing reduce sort norm matmul conv quantized
  attention recurrent signal image random containers control`.split(/\s+/);

/** The folders inside each of these, in order. Each may use itself and those before it. */
const ORDERS = {
  src: ['base', 'shape', 'tensor', 'parallel', 'kernels', 'ops', 'graph', 'onnx'],
  'src/kernels': FAMILIES,
  'src/ops': FAMILIES,
  'src/graph': ['ir', 'optimize', 'run'],
  'src/onnx': ['format', 'import', 'ops'],
  // '.' is the files of the folder itself. Where it is not listed, they come last.
  js: 'base platform runtime tensor convert functions graph formats . ort cli'.split(' '),
  'js/functions': FAMILIES,
};

const MOST_ENTRIES = 30;

/**
 * Where a path lies inside a folder of `ORDERS`: the name and its place, which is -1 if unlisted.
 * @param {string} path
 * @param {string} folder
 * @param {string[]} order
 */
function placeIn(path, folder, order) {
  if (!path.startsWith(`${folder}/`)) return undefined;
  const steps = path.slice(folder.length + 1).split('/');
  const name = steps.length > 1 ? steps[0] : '.';
  return { name, index: (name === '.' ? [...order, '.'] : order).indexOf(name) };
}

/**
 * What a file includes or imports, types too: as it is written, and as a path if it is one of ours.
 * @param {string} path
 * @param {string} text
 * @returns {{ written: string, target?: string }[]}
 */
function dependenciesOf(path, text) {
  if (path.startsWith('js/')) {
    return [...text.matchAll(/(?:from|import|import\() ?'(\.[^']*)'/g)].map(([, written]) => ({
      written,
      target: posix.join(posix.dirname(path), written).replace(/\.js$/, '.ts'),
    }));
  }
  return [...text.matchAll(/^\s*#\s*include\s*(["<])([^">]+)/gm)].map(([, quote, written]) => {
    const [folder] = written.split('/');
    const isOurs = quote === '<' ? ORDERS.src.includes(folder) : folder !== 'hwy';
    return { written, target: isOurs ? posix.join('src', written) : undefined };
  });
}

/**
 * What a file under src/ or js/ does that breaks the layering, as messages.
 * @param {string} path relative to the checkout
 * @param {string} text
 * @returns {string[]}
 */
export function layerViolations(path, text) {
  const dependencies = dependenciesOf(path, text);
  const verb = path.startsWith('js/') ? 'import' : 'include';
  for (const [folder, order] of Object.entries(ORDERS)) {
    const own = placeIn(path, folder, order);
    if (!own) continue;
    if (own.index < 0) return [`${path}: is in none of ${order.join(', ')}`];
    const wrong = dependencies.filter(({ written, target }) => {
      if (!target) return written.startsWith('emscripten');
      const theirs = placeIn(target, folder, order);
      return theirs && (theirs.index < 0 || theirs.index > own.index);
    });
    const layer = posix.join(folder, own.name);
    const messages = wrong.map(({ written }) => `${path}: ${layer} may not ${verb} ${written}`);
    if (messages.length > 0) return messages;
  }
  return [];
}

/**
 * A message for each cycle of imports or includes.
 * @param {Map<string, string>} texts by path
 */
export function cycles(texts) {
  /** @type {string[]} */
  const found = [];
  const done = new Set();
  /** @type {(path: string, way: string[]) => void} */
  const visit = (path, way) => {
    if (way.includes(path)) {
      found.push(`a cycle: ${[...way.slice(way.indexOf(path)), path].join(' > ')}`);
    } else if (!done.has(path)) {
      for (const { target } of dependenciesOf(path, texts.get(path) ?? '')) {
        if (target) visit(target, [...way, path]);
      }
      done.add(path);
    }
  };
  for (const path of texts.keys()) visit(path, []);
  return found;
}

/**
 * A message for each folder that holds too many files and folders.
 * @param {string[]} paths
 */
export function crowdedFolders(paths) {
  /** @type {Map<string, Set<string>>} */
  const entries = new Map();
  for (const path of paths) {
    for (let entry = path; entry.includes('/'); entry = posix.dirname(entry)) {
      const folder = posix.dirname(entry);
      entries.set(folder, (entries.get(folder) ?? new Set()).add(entry));
    }
  }
  return [...entries]
    .filter(([, { size }]) => size > MOST_ENTRIES)
    .map(([folder, { size }]) => `${folder}: has ${size} entries; divide it at ${MOST_ENTRIES}`);
}
