// Usage: node tests/fuzz/replay.js onnx|npy|index FOLDER
// Gives each file of a corpus to the built package, which must answer or refuse, and leak nothing.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as sw from 'stridewise';

await sw.init({ maxBytes: 2 ** 24, threads: 1 });

function patterned({ dtype, shape }) {
  const sizes = (shape ?? [2, 3]).map((size) =>
    typeof size === 'number' ? size : Number(/^n(\d)$/.exec(size)?.[1] ?? 2),
  );
  const count = sizes.reduce((product, size) => product * size, 1);
  return sw
    .arange(2, count + 2)
    .remainder(4)
    .subtract(1)
    .reshape(sizes)
    .astype(dtype);
}

const targets = {
  async onnx(bytes) {
    const graph = await sw.loadOnnx(bytes);
    try {
      // Nothing here could end a Loop that goes on for ever.
      if (graph.nodes.some(({ op }) => op === 'Loop')) return;
      sw.scope(() => {
        const feeds = Object.entries(graph.inputs).map(([name, type]) => [name, patterned(type)]);
        graph.run(Object.fromEntries(feeds));
      });
    } finally {
      graph.dispose();
    }
  },
  npy: (bytes) => sw.scope(() => sw.fromNpy(bytes).toNpy()),
  index(bytes) {
    sw.scope(() => {
      const x = patterned({ dtype: 'int16', shape: [2, 3, 4, 2] });
      x.set(String(bytes), x.at(String(bytes)).copy());
    });
  },
};

const [target, folder] = process.argv.slice(2);
const names = readdirSync(folder);
for (const name of names) {
  try {
    await targets[target](readFileSync(join(folder, name)));
  } catch (error) {
    // A trap is reported as the cause of a TensorError.
    if (!(error instanceof sw.TensorError) || error.cause) throw new Error(name, { cause: error });
  }
  assert.equal(sw.memory().bytes, 0, `${name} leaked`);
}
console.log(`${names.length} inputs replayed in wasm`);
