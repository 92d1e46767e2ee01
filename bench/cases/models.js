/** @import { InputSpec, Row } from '../types.js' */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { importSupport } from '../support.js';

/** With the multiply-adds of each one's convolutions and products, on its first test data. */
const SMALL_MODELS = {
  'mnist-8': 786_560,
  'mnist-op18': 4_516_480,
  'silero-vad': 679_552,
  yunet: 108_478_720,
  ultraface: 100_418_560,
  // Its product with one-hot rows is a lookup, and is not counted.
  magika: 333_032_448,
};

async function smallModels() {
  const { sharedFolder } = await importSupport('needs');
  const { readTensor } = await importSupport('onnx/test-data');
  if (!existsSync(sharedFolder)) {
    console.error('Leaving out the six small models: STRIDEWISE_TEST_DATA names no folder');
    return [];
  }
  return Object.entries(SMALL_MODELS).map(([name, multiplyAdds]) => {
    const data = join(sharedFolder, 'models', name, 'test_data_set_0');
    const files = readdirSync(data).filter((file) => file.startsWith('input'));
    const inputs = files.sort().map((file) => {
      const tensor = readTensor(readFileSync(join(data, file)));
      return { dtype: tensor.type, shape: tensor.dims, data: tensor.data };
    });
    const arithmetic = /** @type {const} */ ({ kind: 'float', operations: 2 * multiplyAdds });
    return {
      name,
      op: 'model',
      file: join(data, '../model.onnx'),
      inputs,
      arithmetic,
      tolerance: 1e-3,
    };
  });
}

/** Token ids, the attention mask and token types. @type {(count: number) => InputSpec[]} */
const tokens = (count) => [
  { dtype: 'int64', shape: [1, count], range: [1000, 30000] },
  { dtype: 'int64', shape: [1, count], range: [1, 1] },
  { dtype: 'int64', shape: [1, count], range: [0, 0] },
];

/** Six layers, each with four projections, a feed-forward pair and attention. @param {number} count */
const miniLmOperations = (count) => 6 * 2 * count * 384 * (4 * 384 + 2 * 1536 + 2 * count);

async function miniLm() {
  const { miniLmFolder, skipWithoutMiniLm } = await importSupport('minilm');
  const missing = await skipWithoutMiniLm();
  if (missing) {
    console.error(`Leaving out MiniLM: ${missing}`);
    return [];
  }
  // Quantised activations round one way or the other on a difference in the last bit.
  const variants = /** @type {const} */ ([
    { name: 'MiniLM', file: 'model.onnx', tolerance: 1e-4, kind: 'float' },
    { name: 'MiniLM quantised', file: 'model_quantized.onnx', tolerance: 0.1, kind: 'integer' },
  ]);
  return variants.flatMap(({ name, file, tolerance, kind }) =>
    [16, 128].map((count) => ({
      name: `${name}, ${count} tokens`,
      op: 'model',
      file: join(miniLmFolder, 'onnx', file),
      inputs: tokens(count),
      arithmetic: { kind, operations: miniLmOperations(count) },
      tolerance,
    })),
  );
}

/** @type {() => Promise<Row[]>} */
export const models = async () => [...(await smallModels()), ...(await miniLm())];
