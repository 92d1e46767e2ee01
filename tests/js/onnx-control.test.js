// Loops, sequences and optionals, and runs that ask for some outputs.
import assert from 'node:assert/strict';
import { afterEach, test } from 'node:test';
import * as sw from 'stridewise';
import { graph, model, node, tensor, value } from '../support/onnx/build.js';
import { field, message } from '../support/onnx/protobuf.js';
import { runOnce } from '../support/onnx/run.js';
import { assertFails } from '../support/tensors.js';

await sw.init();
afterEach(() => assert.equal(sw.memory().bytes, 0));

const x = value('x', 'float32', ['n']);
const trips = value('trips', 'int64', []);

/** A Loop whose body takes `i`, `on` and `states`, and goes on unless it gives `outputs[0]` itself. */
const loop = (from, to, states, nodes, outputs) =>
  node('Loop', from, to, {
    body: {
      graph: graph({
        inputs: [
          value('i', 'int64', []),
          value('on', 'bool', []),
          ...states.map((name) => value(name)),
        ],
        nodes,
        outputs,
      }),
    },
  });

async function withModel(parts, use) {
  for (const optimize of [true, false]) {
    const loaded = await sw.loadOnnx(model(parts), { optimize });
    sw.scope(() => void use(loaded));
    loaded.dispose();
  }
}

test("a state's sizes and rank may change, and only what stays is claimed", async () => {
  const nodes = [
    node('Concat', ['long', 'x'], ['longer'], { axis: 0 }),
    node('Unsqueeze', ['deep', 'zero'], ['deeper']),
    node('Add', ['sum', 'x'], ['more']),
    node('Size', ['long'], ['size']),
  ];
  const parts = {
    inputs: [x, trips],
    weights: [tensor('zero', 'int64', [1], [0])],
    nodes: [
      loop(
        ['trips', '', 'x', 'x', 'x'],
        ['a', 'b', 'c', 'sizes', 'sums'],
        ['long', 'deep', 'sum'],
        nodes,
        ['on', 'longer', 'deeper', 'more', 'size', 'sum'],
      ),
    ],
    outputs: ['a', 'b', 'c', 'sizes', 'sums'],
  };
  await withModel(parts, (loaded) => {
    const shapes = (ports) => Object.values(ports).map(({ shape }) => shape);
    assert.deepEqual(shapes(loaded.outputs), [[null], null, ['n'], [null], [null, 'n']]);
    const outputs = loaded.run({ x: [1, 2], trips: 2 });
    assert.deepEqual(shapes(outputs), [[6], [1, 1, 2], [2], [2], [2, 2]]);
    assert.deepEqual(
      [outputs.sizes.toArray(), outputs.sums.toArray()],
      [
        [2n, 4n],
        [
          [1, 2],
          [2, 4],
        ],
      ],
    );
    for (const none of [0, -1]) {
      assert.deepEqual(shapes(loaded.run({ x: [1, 2], trips: none })), [
        [2],
        [2],
        [2],
        [0],
        [0, 2],
      ]);
    }
  });
});

test('a loop stops when its body says so, and leaves its first state as it was', async () => {
  const nodes = [node('Add', ['s', 's'], ['next']), node('Less', ['next', 'limit'], ['go'])];
  const bytes = model({
    inputs: [x],
    weights: [tensor('limit', 'float32', [], [100])],
    nodes: [
      node('Abs', ['x'], ['first']),
      loop(['', '', 'first'], ['last'], ['s'], nodes, ['go', 'next']),
      node('Add', ['first', 'last'], ['y']),
    ],
  });
  assert.deepEqual(await runOnce(bytes, { x: [-1] }), { y: [129] });
  await assert.rejects(runOnce(bytes, { x: [1, 2] }), /Loop node .* must have one element/);
});

test('collections and appended sequences take memory in proportion to the trips', async () => {
  const nodes = [
    node('Expand', ['x', 'wide'], ['spread']),
    node('Cast', ['i'], ['f'], { to: 1 }),
    node('Add', ['spread', 'f'], ['large']),
    node('Slice', ['large', 'zero', 'one'], ['part']),
    node('Add', ['x', 'f'], ['element']),
    node('SequenceInsert', ['list', 'element'], ['longer']),
  ];
  const loaded = await sw.loadOnnx(
    model({
      inputs: [x, trips],
      weights: [
        ['zero', 0],
        ['one', 1],
        ['wide', 4096],
      ].map(([name, n]) => tensor(name, 'int64', [1], [n])),
      nodes: [
        node('SequenceEmpty', [], ['empty']),
        loop(['trips', '', 'empty'], ['all', 'parts'], ['list'], nodes, ['on', 'longer', 'part']),
        node('ConcatFromSequence', ['all'], ['joined'], { axis: 0 }),
      ],
      outputs: ['joined', 'parts'],
    }),
  );
  const { heapBytes } = sw.memory();
  sw.scope(() => {
    const { joined, parts } = loaded.run({ x: [1], trips: 20_000 });
    assert.deepEqual([joined.at(-1).item(), parts.at(-1, 0).item()], [20_000, 20_000]);
  });
  assert.ok(sw.memory().heapBytes - heapBytes < 20_000 * 1500);
  loaded.dispose();
});

test('a state that Concat lengthens in place leaves its earlier values as they were', async () => {
  const nodes = [
    node('Cast', ['i'], ['f'], { to: 1 }),
    node('Add', ['x', 'f'], ['new']),
    node('Concat', ['s', 'new'], ['next'], { axis: 1 }),
    node('SequenceInsert', ['list', 's'], ['longer']),
  ];
  const parts = {
    inputs: [value('x', 'float32', [2, 1]), trips],
    nodes: [
      node('SequenceEmpty', [], ['empty']),
      loop(['trips', '', 'x', 'empty'], ['last', 'all'], ['s', 'list'], nodes, [
        'on',
        'next',
        'longer',
      ]),
      node('Neg', ['last'], ['y']),
    ],
    outputs: ['y', 'all'],
  };
  const rows = (length) =>
    [1, 10].map((first) => Array.from({ length }, (_, i) => first + Math.max(i - 1, 0)));
  await withModel(parts, (loaded) => {
    const { y, all } = loaded.run({ x: [[1], [10]], trips: 12 });
    assert.deepEqual(y.negative().toArray(), rows(13));
    assert.deepEqual(
      all.map((state) => state.toArray()),
      Array.from({ length: 12 }, (_, i) => rows(i + 1)),
    );
  });
});

test('appending to a sequence twice gives two sequences', async () => {
  const nodes = [
    node('SequenceConstruct', ['x'], ['s']),
    node('Neg', ['x'], ['negated']),
    node('SequenceInsert', ['s', 'x'], ['a']),
    node('SequenceInsert', ['s', 'negated'], ['b']),
  ];
  await withModel({ inputs: [x], nodes, outputs: ['s', 'a', 'b'] }, (loaded) => {
    assert.deepEqual(loaded.outputs.a, { dtype: 'float32', shape: ['n'], sequence: true });
    const lists = Object.values(loaded.run({ x: [1] })).map((list) =>
      list.map((element) => element.item()),
    );
    assert.deepEqual(lists, [[1], [1, 1], [1, -1]]);
  });
});

test('appending after erasing the last element leaves the first sequence as it was', async () => {
  const nodes = [
    node('SequenceConstruct', ['x', 'x'], ['s']),
    node('SequenceErase', ['s'], ['short']),
    node('SequenceErase', ['short'], ['none']),
    node('Neg', ['x'], ['negated']),
    node('SequenceInsert', ['short', 'negated'], ['other']),
  ];
  await withModel({ inputs: [x], nodes, outputs: ['s', 'short', 'none', 'other'] }, (loaded) => {
    const lists = Object.values(loaded.run({ x: [1] })).map((list) =>
      list.map((element) => element.item()),
    );
    assert.deepEqual(lists, [[1, 1], [1], [], [1, -1]]);
  });
});

test('a sequence is fed as an array, and an optional as null or not at all', async () => {
  const element = field(1, field(1, 1));
  const sequence = field(4, field(1, element));
  const inputs = [
    message(field(1, 'list'), field(2, sequence)),
    message(field(1, 'maybe'), field(2, field(9, field(1, element)))),
  ];
  const nodes = [
    node('SequenceLength', ['list'], ['length']),
    node('OptionalHasElement', ['maybe'], ['has']),
  ];
  await withModel({ inputs, nodes, outputs: ['length', 'has', 'maybe'] }, (loaded) => {
    const run = (feeds) =>
      Object.values(loaded.run(feeds)).map((output) => output && output.item());
    assert.deepEqual(run({ list: [[1], sw.ones([2, 2])], maybe: 5 }), [2n, true, 5]);
    assert.deepEqual(run({ list: [], maybe: null }), [0n, false, null]);
    assert.deepEqual(run({ list: [] }), [0n, false, null]);
    assertFails(
      () => run({ list: [Int32Array.of(1)] }),
      'dtype',
      'must be sequence of float32[...], not int32[1]',
    );
    assertFails(() => run({ list: sw.ones([2]) }), 'value', 'a sequence must be an array');
  });
  for (const name of ['list', 'maybe']) {
    await assert.rejects(
      sw.loadOnnx(model({ inputs, nodes: [node('Neg', [name], ['y'])] })),
      /Neg node 'y': it takes tensors/,
    );
  }
});

test('loops that nest to the limit load in few steps', async () => {
  let inner = [node('Concat', ['s0', 's0'], ['t0'], { axis: 0 })];
  for (let level = 0; level < 16; level++) {
    const [from, to] = level === 15 ? ['x', 'y'] : [`s${level + 1}`, `t${level + 1}`];
    inner = [loop(['trips', '', from], [to], [`s${level}`], inner, ['on', `t${level}`])];
  }
  assert.deepEqual(
    await runOnce(model({ inputs: [x, trips], nodes: inner }), { x: [1], trips: 1 }),
    { y: [1, 1] },
  );
});

test('scanned inputs of unequal lengths are an error', async () => {
  const body = graph({
    inputs: [value('a'), value('b')],
    nodes: [node('Add', ['a', 'b'], ['c'])],
    outputs: ['c'],
  });
  const bytes = model({
    inputs: [x, value('z', 'float32', ['m'])],
    nodes: [node('Scan', ['x', 'z'], ['y'], { body: { graph: body }, num_scan_inputs: 2 })],
  });
  assert.deepEqual(await runOnce(bytes, { x: [1, 2], z: [3, 4] }), { y: [4, 6] });
  await assert.rejects(runOnce(bytes, { x: [1], z: [3, 4] }), /Scan node 'y'.* out of range/);
});

test('Scan of opset 8 stops at the length of each item, and fills up with zeros', async () => {
  const body = graph({
    inputs: [value('sum'), value('element')],
    nodes: [node('Add', ['sum', 'element'], ['next'])],
    outputs: ['next', 'next'],
  });
  const scan = (direction) => ({
    opset: 8,
    inputs: [value('lengths', 'int64', ['b']), value('first'), value('x', 'float32', ['b', 'n'])],
    nodes: [
      node('Scan', ['lengths', 'first', 'x'], ['last', 'all'], {
        body: { graph: body },
        num_scan_inputs: 1,
        directions: [direction],
      }),
    ],
    outputs: ['last', 'all'],
  });
  // prettier-ignore
  const [feeds, expected] = [
    { first: [0, 100], x: [[1, 2, 3], [4, 5, 6]] },
    [[[1, 3, 0], [104, 109, 115]], [[2, 3, 0], [106, 111, 115]]],
  ];
  for (const direction of [0, 1]) {
    await withModel(scan(direction), (loaded) => {
      const { last, all } = loaded.run({ ...feeds, lengths: [2, 3] });
      assert.deepEqual([last.toArray(), all.toArray()], [[3, 115], expected[direction]]);
      assertFails(() => loaded.run({ ...feeds, lengths: [4, 3] }), 'index', 'out of range');
    });
  }
});

const pick = (name) => ({
  graph: graph({
    nodes: [node('Neg', ['x'], ['safe']), node('Gather', ['x', 'at'], [name])],
    outputs: ['safe', name],
  }),
});
const choosing = {
  inputs: [x, value('at', 'int64', []), value('on', 'bool', [])],
  nodes: [
    node(
      'If',
      ['on'],
      ['y', 'risky'],
      { then_branch: pick('a'), else_branch: pick('b') },
      { name: 'choice' },
    ),
    node('Gather', ['y', 'at'], ['after']),
  ],
  outputs: ['y', 'risky', 'after'],
};

test('a run skips what the outputs asked for do not need, inside a branch too', async () => {
  await withModel(choosing, (loaded) => {
    const feeds = { x: [1], at: 5, on: true };
    for (let round = 0; round < 2; round++) {
      const outputs = loaded.run(feeds, { outputs: ['y'] });
      assert.deepEqual([Object.keys(outputs), outputs.y.toArray()], [['y'], [-1]]);
      assertFails(() => loaded.run(feeds), 'index');
      assertFails(() => loaded.run(feeds, { outputs: ['after'] }), 'index', "Gather node 'after'");
    }
    assert.deepEqual(loaded.run(feeds, { outputs: [] }), {});
    assertFails(
      () => loaded.run(feeds, { outputs: ['z'] }),
      'value',
      'unknown output "z"; the outputs are [y, risky, after]',
    );
  });
});

test('nodes, summary and profile see inside subgraphs', async () => {
  await withModel(choosing, (loaded) => {
    const [first, second] = [['choice/then_branch'], ['choice/else_branch']];
    assert.deepEqual(
      loaded.nodes.map(({ op, within }) => [op, within]),
      [
        ['If', undefined],
        ['Neg', first],
        ['Gather', first],
        ['Neg', second],
        ['Gather', second],
        ['Gather', undefined],
      ],
    );
    assert.match(loaded.summary(), /\n then_branch:\n {2}Neg +safe +float32\[n\]\n/);
    const times = loaded.profile({ x: sw.ones([1_000_000]), at: 0, on: false }).map(({ ms }) => ms);
    assert.deepEqual([times[1], times[2], times[3] > 0], [0, 0, true]);
  });
});
