// Runs one pipeline in a page. The page's import map decides which runtime is under transformers.js.
/** @import { Pipeline } from '../types.js' */
import { importSupport } from '../support.js';

const { NEW_TOKENS, openJob, PROMPT } = await importSupport('pipelines/jobs');

/** @type {(name: string) => Promise<any>} */
const importMapped = (name) => import(name);

/** @typedef {{ run(): Promise<unknown>, answer(tokens?: number[]): Promise<unknown> }} Job */

/** @type {(row: Pipeline, threads: number) => Promise<Job>} */
async function openTransformers(row, threads) {
  const transformers = await importMapped('@huggingface/transformers');
  Object.assign(transformers.env.backends.onnx.wasm, { numThreads: threads, wasmPaths: undefined });
  const speech = new Float32Array(await (await fetch('/speech')).arrayBuffer());
  return openJob(transformers, row, { models: '/zoo/', speech });
}

/** @type {(row: Pipeline, threads: number) => Promise<Job>} */
async function openWllama({ gguf }, threads) {
  const { Wllama } = await importMapped('wllama');
  const wllama = new Wllama(
    { default: import.meta.resolve('wllama.wasm') },
    { suppressNativeLog: true },
  );
  const file = await (await fetch(`/zoo/${gguf}`)).blob();
  await wllama.loadModel([file], { n_threads: threads, n_gpu_layers: 0, n_ctx: 512 });
  const request = { prompt: PROMPT, max_tokens: NEW_TOKENS, temperature: 0 };
  const run = () => wllama.createCompletion({ ...request, ignore_eos: true, cache_prompt: false });
  return {
    run,
    // Its weights are rounded another way, so only the amount of work can be checked.
    async answer() {
      const { completion_tokens: count } = (await run()).usage;
      if (count !== NEW_TOKENS) throw new Error(`it made ${count} tokens, not ${NEW_TOKENS}`);
    },
  };
}

/** @type {Job} */
let job;

/** @param {() => Promise<unknown>} call */
async function timed(call) {
  const start = performance.now();
  const result = await call();
  return { result, time: performance.now() - start };
}

/** @type {(given: { row: Pipeline, threads: number, isWllama: boolean }) => Promise<void>} */
export async function open({ row, threads, isWllama }) {
  job = await (isWllama ? openWllama : openTransformers)(row, threads);
}

/** @param {number[]} [tokens] those of the reference */
export const answer = (tokens) => timed(() => job.answer(tokens));

export const run = async () => (await timed(() => job.run())).time;
