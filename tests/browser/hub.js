// Stands in for the Hugging Face hub, on the demo's own server.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { miniLmFolder } from '../support/minilm.js';
import { MODEL_PATH } from './demo.js';

export const INT8 = 'onnx/model_quantized.onnx';
export const FLOAT32 = 'onnx/model.onnx';
export const TOKENIZER = 'tokenizer.json';

export const pathOf = (file) => join(miniLmFolder, file);

const sendWhole = (response, bytes) => response.end(bytes);

export class Hub {
  /** The files that were asked for, in order. */
  requests = [];
  #answers = new Map();

  routes = Object.fromEntries(
    [INT8, FLOAT32, TOKENIZER].map((file) => [
      MODEL_PATH + file,
      (request, response) => {
        this.requests.push(file);
        const answer = this.#answers.get(file) ?? sendWhole;
        this.#answers.delete(file);
        // Or else the browser's HTTP cache could pass for the page's own.
        response.setHeader('cache-control', 'no-store');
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
