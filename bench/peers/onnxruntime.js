/** @import { Library } from '../types.js' */
import { env, InferenceSession, Tensor } from 'onnxruntime-web';
import { feedsInTurn } from '../libraries/feeds.js';

env.wasm.numThreads = 1;
env.logLevel = 'fatal';

/** @type {Library['prepare']} */
export async function prepare({ onnx, file, params }, inputs) {
  const session = await InferenceSession.create(file ?? onnx, {
    executionProviders: ['wasm'],
    graphOptimizationLevel: 'all',
    // These make warm runs a little faster, and cost memory.
    enableCpuMemArena: !params?.runsOnce,
    enableMemPattern: !params?.runsOnce,
    logSeverityLevel: 4,
  });
  const nextFeeds = feedsInTurn(
    session.inputNames,
    inputs,
    params?.shapes,
    (type, data, dims) => new Tensor(type, data, dims),
  );
  return {
    run: () => session.run(nextFeeds()),
    read: (outputs) => session.outputNames.map((name) => outputs[name].data),
    close: () => session.release(),
  };
}
