// Stands in for the Hugging Face hub, on the demo's own server.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hubFolder, skipWithoutFiles } from '../support/hub-files.js';
import { HUB_PATH } from './demo.js';

const [MINILM, WHISPER] = ['Xenova/all-MiniLM-L6-v2', 'Xenova/whisper-tiny'];
const WHISPER_FILES = [
  'config.json',
  'generation_config.json',
  'onnx/decoder_model_merged_quantized.onnx',
  'onnx/encoder_model_quantized.onnx',
  'preprocessor_config.json',
  'tokenizer.json',
  'tokenizer_config.json',
];

export const INT8 = `${MINILM}/onnx/model_quantized.onnx`;
export const FLOAT32 = `${MINILM}/onnx/model.onnx`;
export const TOKENIZER = `${MINILM}/tokenizer.json`;
export const ENCODER = `${WHISPER}/onnx/encoder_model_quantized.onnx`;

const FILES = [INT8, FLOAT32, TOKENIZER, ...WHISPER_FILES.map((file) => `${WHISPER}/${file}`)];

export const skipWithoutWhisper = () => skipWithoutFiles(WHISPER, WHISPER_FILES);

export const pathOf = (file) => join(hubFolder, file);

const sendWhole = (response, bytes) => response.end(bytes);

export class Hub {
  /** The files that were asked for, in order. */
  requests = [];
  #answers = new Map();

  routes = Object.fromEntries(
    FILES.map((file) => [
      HUB_PATH + file.replace(/^[^/]+\/[^/]+/, '$&/resolve/main'),
      (request, response) => {
        this.requests.push(file);
        const answer = this.#answers.get(file) ?? sendWhole;
        this.#answers.delete(file);
        answer(response, readFileSync(pathOf(file)));
      },
    ]),
  );

  reset() {
    this.requests = [];
    this.#answers.clear();
  }

  /** Has `answer(response, bytes)` deal with the next request for a file. */
  answerOnce(file, answer) {
    this.#answers.set(file, answer);
  }

  /** Sends the next request for a file only its first bytes, and gives the open response. */
  stallOnce(file, length) {
    return new Promise((resolve) => {
      this.answerOnce(file, (response, bytes) => {
        response
          .writeHead(200, { 'content-length': bytes.length })
          .write(bytes.subarray(0, length));
        resolve(response);
      });
    });
  }
}
