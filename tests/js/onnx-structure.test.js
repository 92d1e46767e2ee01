// The order of nodes, dead ones, a model's own functions, and float16 on the way.
import assert from 'node:assert/strict';
import { afterEach, test } from 'node:test';
import * as sw from 'stridewise';
import { graph, model, node, sparseTensor, tensor, value } from '../support/onnx/build.js';
import { field, message } from '../support/onnx/protobuf.js';
import { runOnce } from '../support/onnx/run.js';

await sw.init();
afterEach(() => assert.equal(sw.memory().bytes, 0));

const inputs = [value('x', 'float32', ['n'])];
const subgraph = (output, ...nodes) => ({ graph: graph({ nodes, outputs: [output] }) });

async function assertGives(bytes, feeds, expected) {
  for (const optimize of [true, false]) {
    assert.deepEqual(await runOnce(bytes, feeds, { optimize }), expected);
  }
}

test('nodes are sorted, also by what their subgraphs read', async () => {
  const branches = {
    then_branch: subgraph('b', node('Neg', ['a'], ['b']), node('Add', ['late', 'x'], ['a'])),
    else_branch: subgraph('x'),
  };
  const nodes = [node('If', ['on'], ['y'], branches), node('Abs', ['x'], ['late'])];
  const bytes = model({ inputs: [...inputs, value('on', 'bool', [])], nodes });
  await assertGives(bytes, { x: [-1, 2], on: true }, { y: [-0, -4] });
});

test('a long chain in reverse order needs no recursion, and a cycle is an error', async () => {
  const name = (i) => (i === 0 ? 'y' : i === 30_000 ? 'x' : `v${i}`);
  const nodes = Array.from({ length: 30_000 }, (_, i) => node('Neg', [name(i + 1)], [name(i)]));
  assert.deepEqual(await runOnce(model({ inputs, nodes }), { x: [3] }), { y: [3] });
  const cycle = [
    node('Add', ['x', 'b'], ['a']),
    node('Neg', ['a'], ['b']),
    node('Neg', ['b'], ['y']),
  ];
  await assert.rejects(sw.loadOnnx(model({ inputs, nodes: cycle })), {
    code: 'model',
    message: /cycle/,
  });
});

test('what only dead nodes need may be unsupported', async () => {
  const branch = subgraph('x', node('Bogus', ['word'], ['unread']));
  const nodes = [
    node('Constant', [], ['word'], { value_string: 'text' }),
    node('Relu', ['x'], ['spare'], { odd: 1 }),
    node('If', ['on'], ['y'], { then_branch: branch, else_branch: branch }),
  ];
  const bytes = model({ inputs: [...inputs, value('on', 'bool', [])], nodes });
  await assertGives(bytes, { x: [1], on: true }, { y: [1] });
});

test('of two weights with one name, the later counts', async () => {
  const weights = [1, 2].map((number) => tensor('y', 'float32', [], [number]));
  await assertGives(model({ weights }), {}, { y: 2 });
});

test('sparse weights and constants are made dense, from positions or coordinates', async () => {
  const forms = (indices, shape = [2, 3]) => {
    const sparse = sparseTensor('y', shape, [7, 8].slice(0, indices.length), indices);
    return [
      model({ extra: field(15, sparse) }),
      model({ extra: field(15, sparse), inputs: [value('y')] }),
      model({ nodes: [node('Constant', [], ['y'], { sparse_value: { sparse } })] }),
    ];
  };
  // prettier-ignore
  for (const bytes of [...forms([1, 5]), ...forms([[0, 1], [1, 2]])]) {
    await assertGives(bytes, {}, { y: [[0, 7, 0], [0, 0, 8]] });
  }
  for (const bytes of forms([], [2])) await assertGives(bytes, {}, { y: [0, 0] });
  for (const bytes of [...forms([1, 6]), ...forms([[0, 3]])]) {
    await assert.rejects(runOnce(bytes), /out of range/);
  }
  const { heapBytes } = sw.memory();
  for (const bytes of forms([1, 5], [2 ** 15, 2 ** 14])) (await sw.loadOnnx(bytes)).dispose();
  assert.ok(sw.memory().heapBytes - heapBytes < 2 ** 23);
});

test('Dropout runs whenever its training mode is false', async () => {
  const withMode = (flag, listed = []) =>
    model({
      inputs: [...inputs, ...listed],
      weights: [tensor('flag', 'int64', [], [flag])],
      nodes: [
        node('Cast', ['flag'], ['mode'], { to: 9 }),
        node('Dropout', ['x', '', 'mode'], ['y']),
      ],
    });
  await assertGives(withMode(0), { x: [1, 2] }, { y: [1, 2] });
  await assert.rejects(sw.loadOnnx(withMode(1)), /training mode is not supported/);
  const fed = model({
    inputs: [...inputs, value('mode', 'bool', [])],
    nodes: [node('Dropout', ['x', '', 'mode'], ['y'])],
  });
  await assertGives(fed, { x: [1], mode: false }, { y: [1] });
  await assert.rejects(runOnce(fed, { x: [1], mode: true }), /training mode is not supported/);
  const defaulted = withMode(0, [value('flag', 'int64', [])]);
  await assertGives(defaulted, { x: [1] }, { y: [1] });
  await assert.rejects(runOnce(defaulted, { x: [1], flag: 1 }), /training mode is not supported/);
});

const define = (name, parameters, results, nodes, ...extra) =>
  field(
    25,
    message(
      field(1, name),
      field(4, parameters),
      field(5, results),
      field(7, nodes),
      field(10, 'own'),
      extra,
    ),
  );
const call = (name, from, to, attributes, extra) =>
  node(name, from, to, attributes, { domain: 'own', extra });
const reference = (name, to) => field(5, message(field(1, name), field(20, 2), field(21, to)));

test('functions are inlined with their arguments, defaults and omitted inputs', async () => {
  const constant = node('Constant', [], ['k'], {}, { extra: reference('value_int', 'by') });
  const fallback = field(11, message(field(1, 'by'), field(3, 10), field(20, 2)));
  const scale = [
    constant,
    node('CastLike', ['k', 'a'], ['f']),
    node('Mul', ['a', 'f'], ['p']),
    node('Clip', ['p', '', 'top'], ['b']),
  ];
  const bytes = message(
    model({
      inputs,
      weights: [tensor('limit', 'float32', [], [15])],
      nodes: [call('Scale', ['x', 'limit'], ['y']), call('Outer', ['x'], ['z'], { factor: 3 })],
      outputs: ['y', 'z'],
    }),
    define('Outer', ['x'], ['y'], [call('Scale', ['x'], ['y'], {}, reference('by', 'factor'))]),
    define('Scale', ['a', 'top'], ['b'], scale, fallback),
  );
  await assertGives(bytes, { x: [1, 2] }, { y: [10, 15], z: [3, 6] });
});

test('a function takes a graph, whose names are resolved where it is used', async () => {
  const branches = (name) =>
    message(reference('then_branch', name), reference('else_branch', name));
  const choice = (name) => node('If', ['on'], ['t'], {}, { extra: branches(name) });
  const passing = (given) =>
    message(
      model({
        inputs: [...inputs, value('flag', 'bool', [])],
        nodes: [call('Apply', ['x', 'flag'], ['y'], { given })],
      }),
      define('Apply', ['a', 'on'], ['t'], [choice('given')]),
    );
  const negate = subgraph('n', node('Neg', ['a'], ['n']));
  await assertGives(passing(negate), { x: [1, 2], flag: true }, { y: [-1, -2] });
  await assert.rejects(sw.loadOnnx(passing(subgraph('t', choice('given')))), /nest deeper/);
});

test('a graph that is passed to a function counts at each use', async () => {
  const names = ['a', ...Array.from({ length: 1000 }, (_, i) => `v${i}`)];
  const dead = names.slice(1).map((name) => node('Neg', ['a'], [name]));
  const branches = message(reference('then_branch', 'given'), reference('else_branch', 'given'));
  const uses = names
    .slice(1)
    .map((name, i) => node('If', [names[i]], [name], {}, { extra: branches }));
  const bytes = message(
    model({ inputs, nodes: [call('F', ['x'], ['y'], { given: subgraph('a', ...dead) })] }),
    define('F', ['a'], [names.at(-1)], uses),
  );
  await assert.rejects(sw.loadOnnx(bytes), /more nodes than the limit of 500000/);
});

test('recursion, deep calls and inlining that explodes are refused before any inlining', async () => {
  const { heapBytes } = sw.memory();
  const main = model({ inputs, nodes: [call('F0', ['x'], ['y'])] });
  const chain = (count, bodyOf) => [
    ...Array.from({ length: count }, (_, i) => define(`F${i}`, ['a'], ['b'], bodyOf(`F${i + 1}`))),
    define(`F${count}`, ['a'], ['b'], [node('Neg', ['a'], ['b'])]),
  ];
  const once = (next) => [call(next, ['a'], ['b'])];
  const twice = (next) => [call(next, ['a'], ['t']), call(next, ['t'], ['b'])];
  const back = subgraph('t', call('F0', ['a'], ['t']));
  const cases = [
    [chain(1, () => once('F0')), 'model', /'F0' is recursive/],
    [
      chain(1, () => [node('If', ['a'], ['b'], { then_branch: back, else_branch: back })]),
      'model',
      /recursive/,
    ],
    [chain(5000, once), 'memory', /functions nest deeper than the limit of 64/],
    [chain(60, twice), 'memory', /more nodes than the limit of 500000, once its functions/],
  ];
  for (const [functions, code, text] of cases) {
    await assert.rejects(sw.loadOnnx(message(main, functions)), { code, message: text });
  }
  assert.ok(sw.memory().heapBytes - heapBytes < 2 ** 23);
  await assertGives(message(main, chain(5, twice)), { x: [1] }, { y: [1] });
});

test('float16 is computed in float32, but an explicit cast rounds', async () => {
  const rmsNorm = (from, to) => [
    node('Mul', [from, from], ['square']),
    node('Reshape', ['square', 'flat'], ['moved']),
    node('ReduceMean', ['moved'], ['mean']),
    node('Sqrt', ['mean'], ['root']),
    node('Div', [from, 'root'], [to]),
  ];
  const weights = [tensor('flat', 'int64', [1], [-1])];
  const half = [value('x', 'float16', ['n'])];
  const feeds = { x: [1024, -1024] };
  await assertGives(model({ inputs: half, weights, nodes: rmsNorm('x', 'y') }), feeds, {
    y: [1, -1],
  });

  const branch = subgraph('t', ...rmsNorm('x', 't'));
  const nested = [node('If', ['on'], ['y'], { then_branch: branch, else_branch: subgraph('x') })];
  const bytes = model({ inputs: [...half, value('on', 'bool', [])], weights, nodes: nested });
  await assertGives(bytes, { ...feeds, on: true }, { y: [1, -1] });

  const casts = [node('Cast', ['x'], ['h'], { to: 10 }), node('Sqrt', ['h'], ['y'])];
  await assertGives(model({ inputs, nodes: casts }), { x: [1e6] }, { y: [Infinity] });
});
