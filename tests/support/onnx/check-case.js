import assert from 'node:assert/strict';
import * as sw from 'stridewise';
import { assertClose } from './compare.js';
import { feedsOf, readPorts, readValue } from './test-data.js';

/** Whether the environment's ONNX_CASES, a pattern, picks the case of this name. */
export const isChosen = (name) => new RegExp(process.env.ONNX_CASES ?? '').test(name);

/** Runs each data set of a case from `casesIn`, and throws unless its outputs are the recorded ones. */
export async function checkCase({ model, dataSets }, tolerance, options) {
  const ports = readPorts(model);
  const graph = await sw.loadOnnx(model, options);
  try {
    for (const dataSet of dataSets) {
      sw.scope(() => {
        const results = graph.run(feedsOf(ports, dataSet));
        assert.equal(Object.keys(results).length, dataSet.outputs.length);
        ports.outputs.forEach(({ name, type }, i) => {
          assertClose(results[name], readValue(dataSet.outputs[i], type), tolerance, name);
        });
      });
    }
  } finally {
    graph.dispose();
  }
}
