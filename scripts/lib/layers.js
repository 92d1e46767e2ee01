/** The folders of src/. Each may include itself and those before it. */
const LAYERS = ['base', 'shape', 'tensor', 'parallel', 'kernels', 'ops', 'graph', 'onnx'];

/**
 * The includes of a file under src/ that break the layering, as messages.
 * @param {string} path relative to the checkout
 * @param {string} text
 * @returns {string[]}
 */
export function layerViolations(path, text) {
  const layer = path.split('/')[1];
  if (!LAYERS.includes(layer)) return [`${path}: is in none of ${LAYERS.join(', ')}`];
  const allowed = LAYERS.slice(0, LAYERS.indexOf(layer) + 1);
  return [...text.matchAll(/^\s*#\s*include\s*(["<])([^">]+)/gm)]
    .filter(([, quote, header]) => {
      const folder = header.split('/')[0];
      if (quote === '<' && !LAYERS.includes(folder)) return header.startsWith('emscripten');
      return folder !== 'hwy' && (!allowed.includes(folder) || header.includes('..'));
    })
    .map(([, , header]) => `${path}: src/${layer} may not include ${header}`);
}
