/** @import { Library } from '../types.js' */
import { env, InferenceSession, Tensor } from 'onnxruntime-web';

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
  const feeds = Object.fromEntries(
    inputs.map(({ dtype, data, shape }, i) => [
      session.inputNames[i],
      new Tensor(dtype, data, shape),
    ]),
  );
  return {
    run: () => session.run(feeds),
    read: (outputs) => session.outputNames.map((name) => outputs[name].data),
    close: () => session.release(),
  };
}
