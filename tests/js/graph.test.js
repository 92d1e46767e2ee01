import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import * as sw from 'stridewise';
import { assertFails, liveMemory } from '../support/tensors.js';

await sw.init();

const float = (shape) => ({ dtype: 'float32', shape });
const ops = (graph) => graph.nodes.map((node) => node.op);

/** The inferred shape of `build` on inputs of these types. */
const shapeFrom = (types, build) =>
  sw.graph({ ...types }, (inputs) => ({ y: build(...Object.values(inputs)) })).outputs.y.shape;

describe('inference', () => {
  test('reductions keep names, and give what they can for axes fed at run time', () => {
    const x = float(['batch', { min: 1, max: 512 }, 384]);
    const axes = { dtype: 'int64', shape: [1] };
    assert.deepEqual(
      shapeFrom([x], (x) => x.mean({ axis: 1 })),
      ['batch', 384],
    );
    assert.equal(shapeFrom([x, axes], (x, axes) => x.reduce('sum', { axes })).length, 2);
    assert.equal(
      shapeFrom([x, axes], (x, axes) => x.reduce('sum', { axes, keepdims: true })).length,
      3,
    );
  });

  test('a strict slice is static whatever its input, and checks known bounds at once', () => {
    const cut = (x) => x.slice({ lower: [0, 1], upper: [4, 8], strides: [1, 3] });
    assert.deepEqual(shapeFrom([float(null)], cut), [4, 3]);
    assert.deepEqual(shapeFrom([float(['n', null])], cut), [4, 3]);
    assertFails(() => shapeFrom([float([4, { min: 0, max: 7 }])], cut), 'shape', /Slice_0.*axis 1/);
    const late = sw.graph({ x: float(null) }, ({ x }) => ({ y: cut(x) }));
    assertFails(() => late.run({ x: sw.zeros([4, 7]) }), 'shape', /Slice_0.*axis 1/);
  });

  test('select merges what its inputs know', () => {
    const mask = { dtype: 'bool', shape: [null, { min: 1, max: 8 }] };
    const merged = shapeFrom([mask, float([3, { min: 4, max: 20 }]), float(null)], sw.select);
    assert.deepEqual(merged, [3, { min: 4, max: 8 }]);
    assertFails(
      () => shapeFrom([mask, float([3, { min: 9, max: 20 }]), float(null)], sw.select),
      'shape',
      'axis 1',
    );
    assertFails(() => shapeFrom([float(null), float(null), float(null)], sw.select), 'dtype');
  });

  test('sizes that data decides are bounded', () => {
    assert.deepEqual(
      shapeFrom([float([6, 2])], (x) => x.at(x.greater(0))),
      [{ min: 0, max: 12 }],
    );
    assert.deepEqual(
      shapeFrom([float([6])], (x) => x.nonzero()[0]),
      [{ min: 0, max: 6 }],
    );
  });

  test('sizes flow through shapeOf and through names', () => {
    const x = float(['b', 'n', 6]);
    const viaShape = (x) => {
      const tail = sw.tensor([-1], { dtype: 'int64' });
      return x.reshape(sw.concat([x.shapeOf().take([0]), tail]));
    };
    assert.deepEqual(shapeFrom([x], viaShape), ['b', '6*n']);
    assert.deepEqual(
      shapeFrom([x], (x) => sw.zeros([x.shapeOf().at(1).multiply(2).add(1)])),
      ['2*n+1'],
    );
    const named = sw.graph({ x }, ({ x }) => ({ y: x.reshape([x.shape[1], -1, 2]) }));
    assert.deepEqual(named.outputs.y, float(['n', '3*b', 2]));
    assert.deepEqual(named.run({ x: sw.zeros([4, 5, 6]) }).y.shape, [5, 12, 2]);
    assertFails(() => shapeFrom([x], (x) => x.reshape(['m'])), 'value', "named 'm'");
    const counted = sw.graph({ x }, ({ x }) => ({
      y: sw.arange(x.shape[1]),
      flat: sw.tensor(x, { shape: [x.shape[0], -1] }),
    }));
    assert.deepEqual(counted.outputs.y, { dtype: 'int32', shape: ['n'] });
    assert.deepEqual(counted.outputs.flat.shape, ['b', '6*n']);
    assert.deepEqual(counted.run({ x: sw.zeros([1, 3, 6]) }).y.toArray(), [0, 1, 2]);
  });

  test('sizes that no whole number makes equal are a contradiction', () => {
    const pairs = float(['n', 2]);
    assertFails(() => shapeFrom([pairs], (x) => x.reshape([7])), 'shape', 'counts of elements');
    assert.deepEqual(
      shapeFrom([pairs], (x) => x.reshape([8])),
      [8],
    );
    const evenWithOdd = (x, y) => x.reshape(-1).matmul(y.reshape(-1).pad([0, 1]));
    assertFails(() => shapeFrom([pairs, float(['m', 4])], evenWithOdd), 'shape', '2*n and 4*m+1');
  });
});

describe('tracing', () => {
  test('a symbolic value cannot be read, assigned or kept', () => {
    let kept;
    const target = sw.zeros([2]);
    sw.graph({ x: float([2]) }, ({ x }) => {
      kept = x;
      for (const read of [sw.item, sw.toArray, sw.toTypedArray, sw.toObject, sw.view]) {
        assertFails(() => read(x), 'value', 'symbolic');
      }
      assertFails(() => x.set(0, 1), 'value', 'symbolic');
      assertFails(() => target.set(':', x), 'value', 'symbolic');
      assertFails(
        () => sw.graph({ z: float([2]) }, ({ z }) => ({ y: z.add(x) })),
        'value',
        'another graph',
      );
      assert.equal(String(x), 'Tensor float32 [2] (symbolic)');
      return { y: x };
    });
    assertFails(() => kept.add(1), 'state', 'graph');
  });

  test('captured tensors are snapshots', () => {
    const weights = sw.tensor([1, 2]);
    const graph = sw.graph({ x: float([2]) }, ({ x }) => {
      const first = x.multiply(weights);
      weights.set(0, 10);
      return { y: first.add(weights) };
    });
    weights.set(':', 0);
    weights.dispose();
    assert.deepEqual(graph.run({ x: [1, 1] }).y.toArray(), [11, 4]);
  });

  test('bad declarations and results are named, and nothing leaks', () => {
    const before = liveMemory();
    const identity = ({ x }) => ({ y: x });
    assertFails(() => sw.graph({ x: float([-1]) }, identity), 'shape', 'input "x"');
    assertFails(() => sw.graph({ x: float([{ min: 3, max: 2 }]) }, identity), 'shape', 'max');
    assertFails(() => sw.graph({ x: { dims: [] } }, identity), 'value', /"x".*dtype, shape/);
    assertFails(() => sw.graph({ x: { dtype: 'float' } }, identity), 'dtype', 'input "x"');
    assertFails(() => sw.graph({ x: float([{ min: 2 ** 32 }]) }, identity), 'memory', '4294967296');
    assertFails(() => sw.graph({ x: {} }, ({ x }) => ({ y: x.topk(1) })), 'value', 'output "y"');
    assertFails(() => sw.graph({ x: float([1]) }, ({ x }) => x.add([1, 2])), 'value', '{ y }');
    assertFails(
      () => sw.graph({ x: float([1]) }, async (inputs) => inputs),
      'value',
      'synchronous',
    );
    assert.deepEqual(liveMemory(), before);
  });
});

describe('a graph', () => {
  const build = ({ x, k }) => ({ y: x.exp().add(x.exp()).multiply(k), size: x.shapeOf().prod() });
  const inputs = { x: float(['n', 2]), k: { dtype: 'int32', shape: [] } };

  test('lists its nodes, optimised or not', () => {
    const graph = sw.graph(inputs, build);
    assert.deepEqual(graph.inputs, inputs);
    assert.deepEqual(ops(graph), ['Exp', 'Add', 'Mul', 'Shape', 'ReduceProd']);
    assert.equal(sw.graph(inputs, build, { optimize: false }).nodes.length, 6);
    assert.deepEqual(graph.nodes[0], {
      op: 'Exp',
      name: 'Exp_0',
      inputs: [{ name: 'x', ...inputs.x }],
      outputs: [{ name: 'Exp_0', ...inputs.x }],
    });
    assert.match(graph.summary(), /^Add +Add_2 +float32\[n, 2\]$/m);
  });

  test('folds again for narrower inputs, and can be widened back', () => {
    const fixed = sw.graph(inputs, build).withInputs({ x: { shape: [3, 2] } });
    assert.deepEqual(ops(fixed), ['Exp', 'Add', 'Mul']);
    assert.equal(fixed.run({ x: sw.zeros([3, 2]), k: 1 }).size.item(), 6n);
    const widened = fixed.withInputs({ x: float(null) });
    assert.equal(widened.run({ x: sw.zeros([7]), k: 1 }).size.item(), 7n);
    assertFails(() => fixed.withInputs({ z: float([]) }), 'value', "unknown input 'z'");
  });

  test('checks its feeds, and gives plain numbers the declared dtype', () => {
    const graph = sw.graph(inputs, build);
    assert.deepEqual(graph.run({ x: [[0, 0]], k: 3 }).y.toArray(), [[6, 6]]);
    assertFails(() => graph.run({ x: [[0, 0]], k: 0.5 }), 'value', 'input "k": int32 cannot hold');
    assertFails(() => graph.run({ x: [[0, 0]], k: sw.tensor(1) }), 'dtype', "input 'k'");
    assertFails(() => graph.run({ x: [0, 0], k: 1 }), 'shape', "input 'x'");
    assertFails(
      () => graph.run({ x: [[0, 0]], j: 1 }),
      'value',
      'missing inputs [k]; unknown inputs [j]',
    );
  });

  test('takes omitted feeds as none, and keeps the code of an error whatever the names', () => {
    assert.equal(
      sw
        .graph({}, () => ({ y: 1 }))
        .run()
        .y.item(),
      1,
    );
    assertFails(() => sw.graph(inputs, build).run(), 'value', 'missing inputs [x, k]');
    assertFails(() => sw.graph({ 'out of memory': {} }, (all) => all).run({}), 'value', 'missing');
  });

  test('keeps the meaning of a cast that loses values', () => {
    const graph = sw.graph({ x: float([3]) }, ({ x }) => ({ y: x.astype('int32').astype('bool') }));
    assert.deepEqual(graph.run({ x: [0.5, -0.9, 1.5] }).y.toArray(), [false, false, true]);
  });

  test('does not overwrite a value that one node reads twice', () => {
    const reversed = sw.arange(2000).flip();
    for (const scatter of [
      (y) => y.scatterElements(reversed, y),
      (y) => y.scatterElements(y, 2e9),
    ]) {
      const compute = (x) => scatter(x.abs());
      const graph = sw.graph({ x: { dtype: 'int32' } }, ({ x }) => ({ y: compute(x) }));
      assert.deepEqual(graph.run({ x: reversed }).y.toArray(), compute(reversed).toArray());
    }
  });

  test('keeps the numbers of a where apart from a condition that is retyped', () => {
    const graph = sw.graph({ c: { dtype: 'bool' } }, ({ c }) => ({ y: c.where(-1, 300) }));
    assert.deepEqual(ops(graph), ['Where']);
    const { y } = graph.withInputs({ c: { dtype: 'uint8' } }).run({ c: [2, 0] });
    assert.deepEqual([y.dtype, y.toArray()], ['float32', [-1, 300]]);
  });

  test('finds each of 30,000 inputs, and each name of a dimension', () => {
    const names = Array.from({ length: 30_000 }, (_, i) => `x${i}`);
    const specs = Object.fromEntries(names.map((name, i) => [name, float([`n${i % 29_999}`])]));
    sw.scope(() => {
      const graph = sw.graph(specs, ({ x29998 }) => ({ y: x29998 })).withInputs(specs);
      const feeds = Object.fromEntries(names.map((name, i) => [name, [i]]));
      assert.deepEqual(graph.run(feeds).y.toArray(), [29_998]);
      assertFails(() => graph.run({ ...feeds, x29999: [1, 2] }), 'shape', "n0 is 1 in input 'x0'");
    });
  });

  test('times each node', () => {
    const graph = sw.graph(inputs, build);
    const feeds = { x: sw.zeros([50_000, 2]), k: 1 };
    const times = graph.profile(feeds);
    assert.deepEqual(
      times.map((node) => node.op),
      ops(graph),
    );
    assert.ok(times[0].ms > 0);
    assert.match(graph.summary(feeds), /^Exp .* \d+\.\d+ ms$/m);
  });

  test('holds a bounded number of plans, and frees everything when disposed', () => {
    const before = liveMemory();
    const graph = sw.graph(inputs, build);
    const runAt = (n) => sw.scope(() => graph.run({ x: sw.zeros([n, 2]), k: 1 }).size.item());
    for (let n = 0; n < 50; n++) assert.equal(runAt(n), BigInt(2 * n));
    const settled = liveMemory();
    for (let n = 50; n < 100; n++) runAt(n);
    assert.deepEqual(liveMemory(), settled);
    graph.dispose();
    assert.deepEqual(liveMemory(), before);
    assertFails(() => runAt(1), 'state', 'disposed');
  });
});
