/** @import { InputSpec, Row } from '../types.js' */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { importSupport } from '../support.js';

const SMALL_MODELS = ['mnist-8', 'mnist-op18', 'silero-vad', 'yunet', 'ultraface', 'magika'];

async function smallModels() {
  const { sharedFolder } = await importSupport('needs');
  const { readTensor } = await importSupport('onnx/test-data');
  if (!existsSync(sharedFolder)) {
    console.error('Leaving out the six small models: STRIDEWISE_TEST_DATA names no folder');
    return [];
  }
  return SMALL_MODELS.map((name) => {
    const data = join(sharedFolder, 'models', name, 'test_data_set_0');
    const files = readdirSync(data).filter((file) => file.startsWith('input'));
    const inputs = files.sort().map((file) => {
      const tensor = readTensor(readFileSync(join(data, file)));
      return { dtype: tensor.type, shape: tensor.dims, data: tensor.data };
    });
    return { name, op: 'model', file: join(data, '../model.onnx'), inputs, tolerance: 1e-3 };
  });
}

/** Token ids, the attention mask and token types. @type {(count: number) => InputSpec[]} */
const tokens = (count) => [
  { dtype: 'int64', shape: [1, count], range: [1000, 30000] },
  { dtype: 'int64', shape: [1, count], range: [1, 1] },
  { dtype: 'int64', shape: [1, count], range: [0, 0] },
];

async function miniLm() {
  const { miniLmFolder, skipWithoutMiniLm } = await importSupport('minilm');
  const missing = await skipWithoutMiniLm();
  if (missing) {
    console.error(`Leaving out MiniLM: ${missing}`);
    return [];
  }
  // Quantised activations round one way or the other on a difference in the last bit.
  const variants = [
    { name: 'MiniLM', file: 'model.onnx', tolerance: 1e-4 },
    { name: 'MiniLM quantised', file: 'model_quantized.onnx', tolerance: 0.1 },
  ];
  return variants.flatMap(({ name, file, tolerance }) =>
    [16, 128].map((count) => ({
      name: `${name}, ${count} tokens`,
      op: 'model',
      file: join(miniLmFolder, 'onnx', file),
      inputs: tokens(count),
      tolerance,
    })),
  );
}

/** @type {() => Promise<Row[]>} */
export const models = async () => [...(await smallModels()), ...(await miniLm())];
