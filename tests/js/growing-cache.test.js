import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as sw from 'stridewise';
import { graph, model, node, value } from '../support/onnx/build.js';
import { field, message } from '../support/onnx/protobuf.js';

await sw.init();

const ROW_BYTES = 2 * 8 * 4;
const inputs = [value('past', 'float32', [1, 2, 'p', 8]), value('x', 'float32', [1, 2, 1, 8])];
const outputs = ['present', 'y'];
const appending = (suffix = '') => [
  node('Concat', ['past', 'x'], [`present${suffix}`], { axis: -2 }),
  node('ReduceSum', [`present${suffix}`], [`y${suffix}`]),
];
const branch = (suffix) => ({
  graph: graph({ nodes: appending(suffix), outputs: outputs.map((name) => name + suffix) }),
});

/** Each adds a row of `fill` to the cache. */
const MODELS = {
  Concat: [
    model({ inputs, outputs, nodes: appending() }),
    (fill) => ({ x: sw.full([1, 2, 1, 8], fill) }),
  ],
  'Concat inside If': [
    model({
      inputs: [...inputs, value('flag', 'bool', [])],
      outputs,
      nodes: [
        node('If', ['flag'], outputs, { then_branch: branch('1'), else_branch: branch('2') }),
      ],
    }),
    (fill) => ({ x: sw.full([1, 2, 1, 8], fill), flag: fill % 2 === 0 }),
  ],
  GroupQueryAttention: [
    message(
      model({
        inputs: [
          inputs[0],
          value('x', 'float32', [1, 1, 16]),
          value('last', 'int32', [1]),
          value('total', 'int32', [1]),
        ],
        outputs: ['present'],
        nodes: [
          node(
            'GroupQueryAttention',
            ['x', 'x', 'x', 'past', 'past', 'last', 'total'],
            ['y', 'present'],
            { num_heads: 2, kv_num_heads: 2 },
            { domain: 'com.microsoft' },
          ),
        ],
      }),
      field(8, message(field(1, 'com.microsoft'), field(2, 1))),
    ),
    (fill, length) => ({ x: sw.full([1, 1, 16], fill), last: [length], total: [length + 1] }),
  ],
};

const upTo = (length) => Array.from({ length }, (_, i) => i);
const column = (cache) => cache.at('0, 1, :, 7').toArray();

for (const [name, [bytes, feedsFor]] of Object.entries(MODELS)) {
  async function withCaches(title, count, check) {
    await test(`${name}: ${title}`, async () => {
      const decoder = await sw.loadOnnx(bytes);
      const step = (past, fill) =>
        sw.scope(() => decoder.run({ past, ...feedsFor(fill, past.shape[2]) }).present);
      sw.scope(() => {
        const caches = [sw.zeros([1, 2, 0, 8])];
        for (let i = 0; i < count; i++) caches.push(step(caches[i], i));
        check(caches, step);
      });
      decoder.dispose();
      assert.equal(sw.memory().bytes, 0);
    });
  }

  await withCaches('every past together takes memory in proportion to the last', 500, (caches) => {
    assert.ok(sw.memory().bytes < 6 * 500 * ROW_BYTES, `${sw.memory().bytes} bytes`);
    for (const length of [500, 499, 250, 1]) assert.deepEqual(column(caches[length]), upTo(length));
  });

  await withCaches('an older past can be continued in another way', 12, (caches, step) => {
    const others = upTo(13).map((length) => step(caches[length], -1));
    for (const length of upTo(13)) {
      assert.deepEqual(column(others[length]), [...upTo(length), -1]);
      assert.deepEqual(column(caches[length]), upTo(length));
    }
  });

  await withCaches('writing to an output or a feed changes no other tensor', 12, (caches, step) => {
    caches[10].view().fill(-1);
    caches[11].at('0').set('...', -2);
    assert.deepEqual(column(caches[9]), upTo(9));
    assert.deepEqual(column(caches[12]), upTo(12));
    assert.deepEqual(column(step(caches[11], 7)), [...Array(11).fill(-2), 7]);
    assert.deepEqual(column(caches[10]), Array(10).fill(-1));
  });
}
