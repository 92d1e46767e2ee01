// One large layer in each format of weights: a row, as when a token is generated, and a prompt.
/** @import { Row } from '../types.js' */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cache } from '../../scripts/lib/toolchain.js';
import { importSupport } from '../support.js';

const { model, node, tensorHeader, value } = await importSupport('onnx/build');
const { field, message } = await importSupport('onnx/protobuf');

const [K, N, BLOCK] = [768, 32001, 32];

/** @type {(name: string, dtype: string, shape: number[], elements: ArrayBufferView) => unknown} */
const weight = (name, dtype, shape, elements) =>
  message(tensorHeader(name, dtype, shape), field(9, elements));

/** The same well-mixed 16 bits for each position, in every run. @type {(_: unknown, i: number) => number} */
const mixed = (_, i) => Math.imul(i ^ (i >>> 13), 0x9e3779b1) >>> 16;
/** @type {(length: number) => Uint8Array} */
const bytes = (length) => new Uint8Array(length).map(mixed);
/** @type {(shape: number[]) => unknown} */
const scales = (shape) =>
  weight('s', 'float32', shape, new Float32Array(shape[0] * (shape[1] ?? 1)).fill(0.01));

const product = () => node('MatMul', ['x', 'w'], ['y']);
const vendor = { domain: 'com.microsoft' };

/** @type {(accuracy_level: number) => object} */
const fourBits = (accuracy_level) => ({
  nodes: [
    node(
      'MatMulNBits',
      ['x', 'q', 's'],
      ['y'],
      { K, N, block_size: BLOCK, accuracy_level },
      vendor,
    ),
  ],
  weights: [
    weight('q', 'uint8', [N, K / BLOCK, BLOCK / 2], bytes((K * N) / 2)),
    scales([N, K / BLOCK]),
  ],
});

/** @type {Record<string, () => object>} */
const LAYERS = {
  float32: () => ({
    nodes: [product()],
    weights: [
      weight(
        'w',
        'float32',
        [K, N],
        new Float32Array(K * N).map((_, i) => mixed(_, i) / 2 ** 15 - 1),
      ),
    ],
  }),
  float16: () => ({
    nodes: [node('Cast', ['q'], ['w'], { to: 1 }), product()],
    weights: [
      weight(
        'q',
        'float16',
        [K, N],
        new Uint16Array(K * N).map((_, i) => (mixed(_, i) & 0x8fff) | 0x2000),
      ),
    ],
  }),
  'int8, dequantised': () => ({
    nodes: [node('DequantizeLinear', ['q', 's'], ['w']), product()],
    weights: [weight('q', 'int8', [K, N], bytes(K * N)), scales([N])],
  }),
  'int8, by bytes': () => ({
    nodes: [node('DynamicQuantizeMatMul', ['x', 'q', 's'], ['y'], {}, vendor)],
    weights: [weight('q', 'int8', [K, N], bytes(K * N)), scales([N])],
  }),
  '4-bit': () => fourBits(0),
  '4-bit, by bytes': () => fourBits(4),
};

/** @type {(rowCounts: number[]) => Row[]} */
export function layers(rowCounts) {
  const folder = join(cache, 'bench-layers');
  mkdirSync(folder, { recursive: true });
  return Object.entries(LAYERS).flatMap(([format, parts], i) => {
    const file = join(folder, `${i}.onnx`);
    const inputs = [value('x', 'float32', ['rows', K])];
    const opset = field(8, message(field(1, vendor.domain), field(2, 1)));
    writeFileSync(file, message(model({ inputs, ...parts() }), opset));
    return rowCounts.map((rows) => ({
      name: `${format}, [${rows}, ${K}] × [${K}, ${N}]`,
      op: 'model',
      file,
      inputs: [{ dtype: 'float32', shape: [rows, K], range: [-1, 1] }],
      tolerance: format.endsWith('bytes') ? 0.03 : 1e-4,
    }));
  });
}
