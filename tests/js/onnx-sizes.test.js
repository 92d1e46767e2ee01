// What a model's declared inputs do and do not promise.
import assert from 'node:assert/strict';
import { afterEach, test } from 'node:test';
import fc from 'fast-check';
import * as sw from 'stridewise';
import { graph, model, node, tensor, value } from '../support/onnx/build.js';
import { field, message } from '../support/onnx/protobuf.js';
import { runOnce } from '../support/onnx/run.js';
import { assertFails } from '../support/tensors.js';

await sw.init();
afterEach(() => assert.equal(sw.memory().bytes, 0));

const ints = (name, ...values) => tensor(name, 'int64', [values.length], values);
const floats = (name, ...shape) => value(name, 'float32', shape);

async function withModel(parts, use, options) {
  const loaded = await sw.loadOnnx(model(parts), options);
  sw.scope(() => void use(loaded));
  loaded.dispose();
}

test('a computed size of 0 copies the size of the input', async () => {
  const parts = {
    inputs: [floats('x', 'a', 'b'), floats('z', 'n')],
    weights: [ints('rest', -1)],
    nodes: [
      node('Shape', ['z'], ['n']),
      node('Concat', ['n', 'rest'], ['sizes'], { axis: 0 }),
      node('Reshape', ['x', 'sizes'], ['r']),
      node('Shape', ['r'], ['y']),
    ],
    outputs: ['y', 'r'],
  };
  await withModel(parts, (loaded) => {
    assert.deepEqual(loaded.outputs.r.shape, [null, null]);
    const sizes = (n) => loaded.run({ x: sw.zeros([2, 6]), z: sw.zeros([n]) }).y.toArray();
    assert.deepEqual(
      [sizes(3), sizes(0), sizes(4)],
      [
        [3n, 4n],
        [2n, 6n],
        [4n, 3n],
      ],
    );
  });
});

test('sizes and ties never change a result, and what is inferred holds', async () => {
  // Each step takes two int64 vectors of one element, and gives another.
  const STEPS = {
    Add: (a, b, y) => [node('Add', [a, b], [y])],
    Sub: (a, b, y) => [node('Sub', [a, b], [y])],
    Mul: (a, b, y) => [node('Mul', [a, b], [y])],
    Min: (a, b, y) => [node('Min', [a, b], [y])],
    Wrap: (a, b, y) => [node('Mul', [a, 'huge'], [`${y}w`]), node('Max', [`${y}w`, b], [y])],
    Equal: (a, b, y) => [node('Equal', [a, b], [`${y}e`]), node('Cast', [`${y}e`], [y], { to: 7 })],
    Reshape: (a, b, y) => [
      node('Concat', [a, 'rest'], [`${y}s`], { axis: 0 }),
      node('Reshape', ['x', `${y}s`], [`${y}r`]),
      node('Shape', [`${y}r`], [y], { end: 1 }),
    ],
  };
  const place = fc.nat(20);
  const steps = fc.array(fc.tuple(fc.constantFrom(...Object.keys(STEPS)), place, place), {
    minLength: 1,
    maxLength: 5,
  });
  const sizes = fc.array(fc.tuple(fc.nat(3), fc.nat(3)), { minLength: 6, maxLength: 6 });
  const property = fc.asyncProperty(steps, sizes, async (chosen, runs) => {
    const names = ['rows', 'n', 'one'];
    const nodes = [node('Shape', ['x'], ['rows'], { end: 1 }), node('Shape', ['z'], ['n'])];
    for (const [i, [kind, a, b]] of chosen.entries()) {
      nodes.push(...STEPS[kind](names[a % names.length], names[b % names.length], `v${i}`));
      names.push(`v${i}`);
    }
    const weights = [ints('rest', -1), ints('one', 1), ints('huge', 2n ** 62n)];
    const bytes = (inputs) => model({ inputs, weights, nodes, outputs: [names.at(-1)] });
    const symbolic = await sw
      .loadOnnx(bytes([floats('x', 'n', 12), floats('z', 'n')]))
      .catch(() => undefined);
    for (const [rows, n] of runs) {
      const feeds = { x: sw.zeros([rows, 12]), z: sw.zeros([n]) };
      const anyRank = bytes([value('x'), value('z')]);
      const expected = await runOnce(anyRank, feeds, { optimize: false }).catch(() => undefined);
      if (expected) {
        const actual = sw.scope(() => symbolic.run(feeds)[names.at(-1)].toArray());
        assert.deepEqual(actual, expected[names.at(-1)]);
      }
      sw.dispose(feeds);
    }
    symbolic?.dispose();
  });
  await fc.assert(property, { seed: 11, numRuns: 150 });
});

test('a name that inputs share is a label', async () => {
  const branch = (opType) => ({
    graph: graph({ nodes: [node(opType, ['x'], ['t'])], outputs: ['t'] }),
  });
  const parts = {
    inputs: [floats('x', 'n'), floats('z', 'n')],
    nodes: [
      node('Shape', ['x'], ['a']),
      node('Shape', ['z'], ['b']),
      node('Equal', ['a', 'b'], ['same']),
      node('If', ['same'], ['y'], { then_branch: branch('Neg'), else_branch: branch('Abs') }),
      node('Concat', ['x', 'z'], ['both'], { axis: 0 }),
    ],
    outputs: ['y', 'both'],
  };
  for (const optimize of [true, false]) {
    await withModel(
      parts,
      (loaded) => {
        assert.deepEqual([loaded.inputs.z.shape, loaded.outputs.both.shape], [['n'], ['2*n']]);
        const run = (x, z) => Object.values(loaded.run({ x, z })).map((output) => output.toArray());
        assert.deepEqual(run([1], [2]), [[-1], [1, 2]]);
        assert.deepEqual(run([1], [2, 3]), [[1], [1, 2, 3]]);
        assert.deepEqual(run([1, 2], []), [
          [1, 2],
          [1, 2],
        ]);
        assert.ok(loaded.profile({ x: [1], z: [2, 3] }).some(({ op }) => op === 'Abs'));
      },
      { optimize },
    );
  }
});

test('a model that is valid only where its labels differ loads', async () => {
  const bytes = model({
    inputs: [floats('x', 'n'), floats('z', 'n')],
    weights: [tensor('one', 'float32', [1], [1])],
    nodes: [
      node('Concat', ['x', 'one'], ['longer'], { axis: 0 }),
      node('MatMul', ['longer', 'z'], ['y']),
    ],
  });
  assert.deepEqual(await runOnce(bytes, { x: [2], z: [3, 4] }), { y: 10 });
});

test('a size that is named like a derived one is another size', () => {
  sw.scope(() => {
    const built = sw.graph({ odd: { shape: ['2*n'] }, x: { shape: ['n'] } }, ({ odd, x }) => ({
      derived: sw.zeros(sw.concat([x, x]).shape),
      named: sw.zeros(odd.shape),
      twice: sw.concat([odd, odd]),
    }));
    const shapes = (ports) => Object.values(ports).map(({ shape }) => shape[0]);
    assert.deepEqual(shapes(built.outputs), ['(2*n)', '2*n', "2*'2*n'"]);
    assert.deepEqual(shapes(built.run({ odd: sw.zeros([5]), x: sw.zeros([3]) })), [6, 5, 10]);
  });
});

test('arithmetic on sizes wraps in a graph as it does outside', () => {
  sw.scope(() => {
    const isPositive = (x) =>
      x
        .shapeOf()
        .multiply(2n ** 62n)
        .greaterEqual(0);
    const built = sw.graph({ x: { shape: ['n'] } }, ({ x }) => ({ y: isPositive(x) }));
    assert.deepEqual(built.run({ x: sw.zeros([2]) }).y.toArray(), [false]);
  });
});

test('a weight that is also an input is a default, even once it is folded and packed', async () => {
  const identity = Array.from({ length: 256 }, (_, i) => (i % 17 === 0 ? 1 : 0));
  const parts = {
    inputs: [floats('w', 16, 16), floats('x', 1, 16), floats('gain'), floats('unused', 1)],
    weights: [
      tensor('w', 'float32', [16, 16], identity),
      tensor('gain', 'float32', [], [4]),
      tensor('unused', 'float32', [1], [0]),
    ],
    nodes: [
      node('Sqrt', ['gain'], ['root']),
      node('MatMul', ['x', 'w'], ['p']),
      node('Mul', ['p', 'root'], ['y']),
    ],
  };
  for (const optimize of [true, false]) {
    await withModel(
      parts,
      (loaded) => {
        assert.deepEqual(loaded.inputNames, ['x']);
        assert.deepEqual(Object.keys(loaded.defaultedInputs), ['w', 'gain', 'unused']);
        assert.equal(
          loaded.nodes.some(({ op }) => op === 'Sqrt'),
          !optimize,
        );
        const first = (feeds, on = loaded) =>
          on
            .run({ x: sw.ones([1, 16]), ...feeds })
            .y.at(0, 0)
            .item();
        const w = sw.ones([16, 16]);
        assert.deepEqual(
          [{}, { gain: 9 }, { w }, { w, gain: 9, unused: [1] }, {}].map((feeds) => first(feeds)),
          [2, 3, 32, 48, 2],
        );
        assert.equal(first({ gain: 9 }, loaded.withInputs({ x: { shape: ['n', 16] } })), 3);
        assertFails(() => first({ w: [1] }), 'shape', "input 'w' must be float32[16, 16]");
      },
      { optimize },
    );
  }
});

test('before IR version 4, such a weight is a constant', async () => {
  const bytes = model({ inputs: [floats('y', 1)], weights: [tensor('y', 'float32', [1], [4])] });
  await assert.rejects(runOnce(message(bytes, field(1, 3)), { y: [1] }), /unknown inputs \[y\]/);
});

test('a scalar input takes one element of any rank', async () => {
  const bytes = model({ inputs: [floats('x')], nodes: [node('Neg', ['x'], ['y'])] });
  for (const [x, y] of [
    [2, -2],
    [[2], [-2]],
    [[[2]], [[-2]]],
  ]) {
    assert.deepEqual(await runOnce(bytes, { x }), { y });
  }
  await assert.rejects(runOnce(bytes, { x: [1, 2] }), /must be float32\[\], not float32\[2\]/);
});

test("ports keep the file's order, and its declarations and metadata show", async () => {
  const bytes = model({
    inputs: [floats('input', 1), floats('7', 1)],
    nodes: [node('Neg', ['input'], ['output']), node('Neg', ['7'], ['350'])],
    outputs: [floats('output', 'stale'), '350'],
  });
  const entry = field(14, message(field(1, 'names'), field(2, "{0: 'cat'}")));
  const loaded = await sw.loadOnnx(message(bytes, entry, field(2, 'pytorch'), field(3, '2.9')));
  assert.deepEqual(
    [loaded.inputNames, loaded.outputNames],
    [
      ['input', '7'],
      ['output', '350'],
    ],
  );
  assert.deepEqual(loaded.declaredOutputs, {
    output: { dtype: 'float32', shape: ['stale'] },
    350: null,
  });
  assert.deepEqual([loaded.metadata, loaded.producer], [{ names: "{0: 'cat'}" }, 'pytorch 2.9']);
  loaded.dispose();
});
