import { join } from 'node:path';
import { downloadFiles, hubFolder, skipWithoutFiles } from './hub-files.js';

const REPOSITORY = 'Xenova/all-MiniLM-L6-v2';
const FILES = [
  'onnx/model.onnx',
  'onnx/model_quantized.onnx',
  'tokenizer.json',
  'tokenizer_config.json',
];

export const miniLmFolder = join(hubFolder, REPOSITORY);
export const downloadMiniLm = () => downloadFiles(REPOSITORY, FILES);
export const skipWithoutMiniLm = () => skipWithoutFiles(REPOSITORY, FILES);
