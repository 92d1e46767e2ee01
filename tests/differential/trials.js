// Compares random nodes with ONNX Runtime. TRIALS sets how many each test draws, and SEED the first.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { inspect } from 'node:util';
import * as sw from 'stridewise';
import { model, node, tensor, value } from '../support/onnx/build.js';
import { assertClose } from '../support/onnx/compare.js';
import { field, message } from '../support/onnx/protobuf.js';
import { randomSource } from '../support/onnx/random.js';
import { askOnnxRuntime, stopOnnxRuntime } from './oracle.js';

await sw.init();
after(stopOnnxRuntime);

const TRIALS = Number(process.env.TRIALS ?? 60);
const FIRST_SEED = Number(process.env.SEED ?? 0);

/** The node as a model. `form(i)` makes input `i` 'constant', 'static', 'symbolic' or 'unranked'. */
function modelOf({ opType, domain, opset, inputs, attributes = {}, outputs = ['y'] }, form) {
  const names = inputs.map((input, i) => (input ? `x${i}` : ''));
  const parts = { opset, outputs: outputs.filter(Boolean), inputs: [], weights: [] };
  const feeds = {};
  inputs.forEach((input, i) => {
    if (!input) return;
    const { type, dims, data } = input;
    if (form(i) === 'constant') return parts.weights.push(tensor(names[i], type, dims, data));
    const shapes = { static: dims, symbolic: dims.map((_, axis) => `n${i}_${axis}`) };
    parts.inputs.push(value(names[i], type, shapes[form(i)]));
    feeds[names[i]] = input;
  });
  const given = Object.entries(attributes).filter(([, setting]) => setting !== undefined);
  const nodes = [node(opType, names, outputs, Object.fromEntries(given), { domain })];
  const opsetOfDomain = domain && field(8, message(field(1, domain), field(2, 1)));
  return { bytes: message(model({ ...parts, nodes }), opsetOfDomain), feeds };
}

const FORMS = {
  'fed, with named sizes': () => 'symbolic',
  'fed, of unknown rank': () => 'unranked',
  'with constants after the first input': (i) => (i === 0 ? 'static' : 'constant'),
};

async function check({ bytes, feeds }, expected, tolerance) {
  const graph = await sw.loadOnnx(bytes);
  try {
    sw.scope(() => {
      const results = graph.run(feeds);
      for (const name in expected) assertClose(results[name], expected[name], tolerance, name);
    });
  } finally {
    graph.dispose();
  }
}

/**
 * A test that whatever ONNX Runtime makes of a random node, we make too. `draw(random)` gives
 * `{ opType, inputs, domain?, opset?, attributes?, outputs?, tolerance? }`, where an input is a
 * `{ type, data, dims }` or null. A node that ONNX Runtime refuses is passed over.
 */
export function agreesWithOnnxRuntime(title, draw) {
  test(title, async (t) => {
    let compared = 0;
    let lastRefusal;
    for (let seed = FIRST_SEED; seed < FIRST_SEED + TRIALS; seed++) {
      const drawn = draw(randomSource(seed));
      const plain = modelOf(drawn, () => 'unranked');
      const { outputs, refusal } = await askOnnxRuntime(plain.bytes, plain.feeds);
      lastRefusal = refusal ?? lastRefusal;
      if (!outputs) continue;
      compared++;
      for (const [name, form] of Object.entries(FORMS)) {
        const tolerance = drawn.tolerance ?? { absolute: 1e-6, ofLargest: 1e-4 };
        await check(modelOf(drawn, form), outputs, tolerance).catch((error) => {
          const shown = inspect(drawn, {
            depth: 3,
            maxArrayLength: 8,
            breakLength: Infinity,
            compact: true,
          });
          assert.fail(`SEED=${seed}, ${name}: ${error.message}\n${shown}`);
        });
      }
    }
    t.diagnostic(`${title}: ${compared} of ${TRIALS} compared`);
    assert.ok(compared >= TRIALS / 4, `ONNX Runtime refuses most, as in: ${lastRefusal}`);
    assert.equal(sw.memory().bytes, 0);
  });
}
