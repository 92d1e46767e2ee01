import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as sw from 'stridewise';
import { assertFails, liveMemory } from '../support/tensors.js';

await sw.init();

const counting = (...shape) => sw.arange(shape.reduce((a, b) => a * b)).reshape(shape);

function refuses(action, code, message) {
  const before = liveMemory();
  assertFails(action, code, message);
  assert.deepEqual(liveMemory(), before);
}

test('gatherElements takes negative indices, and fewer than there are elements', () => {
  const wrapped = sw.gatherElements([[0, 1, 2, 3]], [[-1, 0, -4, 2]], { axis: 1 });
  assert.deepEqual(wrapped.toArray(), [[3, 0, 0, 2]]);
  const fewer = sw.tensor([3, 0, -1, 1], { shape: [2, 2], dtype: 'int8' });
  const picked = counting(3, 4).gatherElements(fewer, { axis: 1 });
  assert.deepEqual([picked.shape, ...picked.toTypedArray()], [[2, 2], 3, 0, 7, 5]);
});

test('an index out of range is the same error in every function', () => {
  const x = counting(3);
  const calls = {
    gatherElements: (indices) => x.gatherElements(indices),
    takeAlongAxis: (indices) => x.takeAlongAxis(indices),
    take: (indices) => x.take(indices),
    scatterElements: (indices) => x.scatterElements(indices, 1),
    at: (indices) => x.at(indices),
    set: (indices) => x.set([indices], 9),
  };
  for (const [name, call] of Object.entries(calls)) {
    for (const bad of [3, -4, 2n ** 32n + 1n]) {
      const message = `${name}: index ${bad} at position [1] is out of range for axis 0 of size 3`;
      refuses(() => call([0, bad]), 'index', message);
    }
    refuses(() => call([0.5]), 'index', /cannot hold 0.5/);
    refuses(() => call(new Float32Array(1)), 'dtype', /float32/);
  }
  assert.deepEqual(x.toArray(), [0, 1, 2]);
});

test('where broadcasts, and keeps bits', () => {
  const spread = sw.where([[[true]], [[false]]], [[1], [2]], [7, 8, 9]);
  assert.deepEqual(spread.shape, [2, 2, 3]);
  assert.deepEqual([...spread.toTypedArray()], [1, 1, 1, 2, 2, 2, 7, 8, 9, 7, 8, 9]);
  for (const choose of [sw.where, sw.select]) {
    assert.deepEqual(choose([true, false], [-0, NaN], [Infinity, -0]).toArray(), [-0, -0]);
  }
});

test('the numbers given to where are weak', () => {
  const bytes = sw.tensor([5, 0], { dtype: 'uint8' });
  assert.equal(sw.where([true], 1, 0).dtype, 'float32');
  assert.equal(sw.where(bytes, 1, 0).dtype, 'float32');
  assert.equal(sw.where([true], bytes, 255).dtype, 'uint8');
  assert.deepEqual(sw.where(bytes, bytes, 0.5).toArray(), [5, 0.5]);
  refuses(() => sw.where([true], bytes, 256), 'value', /256 does not fit uint8/);
});

test('select and slice are strict', () => {
  const x = counting(2, 3);
  refuses(() => sw.select([true], [1, 2], [3, 4]), 'shape', /\[1\] and \[2\] differ on axis 0/);
  refuses(() => sw.select([1], [1], [3]), 'dtype', /the condition must be bool/);
  refuses(
    () => x.slice({ lower: [0, 1], upper: [2, 4] }),
    'shape',
    'slice: cannot slice int32[2, 3] with lower [0, 1], upper [2, 4] and strides [1, 1]: ' +
      'axis 1 needs 0 <= lower <= upper <= 3',
  );
  refuses(() => x.slice({ lower: [0, 0] }), 'value', /upper must be an integer/);
  refuses(() => x.slice({ start: [0, 0] }), 'value', /the options are lower, upper, strides/);
});

test('separated arrays and booleans put their axes first', () => {
  const x = counting(2, 3, 4);
  const flat = (t) => [t.shape, ...t.toTypedArray()];
  for (const t of [
    x.at('1, :, [0,3]'),
    x.at(1, {}, [0, 3]),
    x.at(1n, ':', new Uint8Array([0, 3])),
  ]) {
    assert.deepEqual(flat(t), [[2, 3], 12, 16, 20, 15, 19, 23]);
  }
  for (const t of [x.at(':, True, :, 2'), x.at(':', true, ':', 2)]) {
    assert.deepEqual(flat(t), [[1, 2, 3], 2, 6, 10, 14, 18, 22]);
  }
});

test('every kind of item is understood', () => {
  const x = counting(5);
  assert.deepEqual(x.at().toArray(), [0, 1, 2, 3, 4]);
  assert.deepEqual(x.at(-1).shape, []);
  assert.deepEqual(x.at({ start: -2, stop: -Infinity, step: -2n }).toArray(), [3, 1]);
  assert.deepEqual(x.at({ step: 2 ** 40 }).toArray(), [0]);
  assert.deepEqual(x.at(null, [true, false, false, true, false]).toArray(), [[0, 3]]);
  assert.deepEqual(x.at([]).shape, [0]);
  assert.deepEqual(x.at({ type: 'int32', data: new Int32Array([2]), dims: [1] }).toArray(), [2]);
  assert.deepEqual(x.at(...x.nonzero()).toArray(), [1, 2, 3, 4]);
});

test('a malformed item is an index error', () => {
  const x = counting(5);
  for (const item of [1.5, NaN, undefined, Symbol(), () => 0, new Map(), { end: 1 }, '1;2', '']) {
    refuses(() => x.at(item), 'index', /^at: /);
  }
  refuses(() => x.at({ start: '1' }), 'index', /the start of a slice must be an integer/);
  refuses(() => x.at({ step: 0 }), 'index', 'at: the step of a slice cannot be 0');
  refuses(() => x.at(5), 'index', 'at: index 5 is out of range for axis 0 of size 5');
  refuses(() => x.at(' '.repeat(70000)), 'memory', /past the limit of 65536/);
});

test('a basic index is a view, and set writes through it', () => {
  const x = counting(2, 3);
  const { bytes } = sw.memory();
  const column = x.at('::-1, 1');
  assert.equal(sw.memory().bytes, bytes);
  column.set(0, 40);
  x.at([0]).set('...', 99);
  assert.deepEqual([...x.toTypedArray()], [0, 1, 2, 3, 40, 5]);
});

test('set reads an array as a list of items, and converts its value', () => {
  const x = sw.zeros([2, 3], { dtype: 'int64' });
  x.set([0, 2], 2 ** 40 + 1);
  x.set([[1], [0, 1]], [-1.9, 2n ** 60n]);
  x.set('1, 2', sw.tensor(true));
  assert.deepEqual([...x.toTypedArray()], [0n, 0n, 2n ** 40n + 1n, -1n, 2n ** 60n, 1n]);
  const bytes = sw.zeros([1], { dtype: 'uint8' });
  refuses(() => bytes.set(0, 256), 'value', 'set: uint8 cannot hold 256');
  refuses(() => bytes.set(0, NaN), 'value', 'set: uint8 cannot hold NaN');
});

test('set is safe under overlap, and refuses what it cannot change', () => {
  const x = counting(2, 2);
  x.set('...', x.transpose());
  assert.deepEqual([...x.toTypedArray()], [0, 2, 1, 3]);
  const repeated = x.broadcastTo([3, 2, 2]);
  refuses(() => repeated.set(0, 1), 'value', /read-only/);
  refuses(() => sw.set([1, 2], 0, 1), 'value', /only assign to a tensor/);
});

test('the layout functions check their arguments', () => {
  const x = counting(2, 3);
  refuses(() => sw.concat([]), 'value', 'concat: needs at least one tensor');
  refuses(() => sw.concat(x), 'value', /the list of tensors must be an array/);
  refuses(() => sw.stack([x], { dim: 0 }), 'value', /the options are axis/);
  refuses(() => x.split(0), 'value', 'split: cannot split into 0 parts');
  refuses(() => x.expandDims(), 'value', /axis must be an integer/);
  refuses(() => x.flip({ axis: [0, -2] }), 'shape', /axis 0 is repeated/);
  refuses(() => x.pad(1, { mode: 'mirror' }), 'value', /one of constant, edge, reflect/);
  refuses(() => x.pad(1, { mode: 'edge', constantValues: 1 }), 'value', /takes no constantValues/);
  refuses(() => x.pad([1, 2, 3]), 'shape', /^pad: /);
  refuses(() => x.pad(2 ** 31), 'memory', /^pad: /);
  refuses(() => x.tile([2 ** 40, 2 ** 40]), 'memory', /^tile: /);
  refuses(() => x.scatterElements([[0]], 1, { reduction: 'sum' }), 'value', /none, add, mul/);
  refuses(() => sw.nonzero(1), 'shape', /rank of at least 1/);
});

test('in a graph, sizes keep their names or their bounds, and run checks the rest', () => {
  const x = { dtype: 'int32', shape: ['n', 4] };
  const graph = sw.graph({ x, keep: { dtype: 'bool', shape: [4] } }, ({ x, keep }) => ({
    reversed: x.at('::-1, None, -1'),
    masked: x.at(':', keep),
    corner: x.slice({ lower: [1, 0], upper: [2, 4], strides: [1, 3] }),
    grown: sw.concat([
      x,
      x.pad([
        [1, 0],
        [0, 0],
      ]),
    ]),
    sized: x.reshape(sw.concat([[2n], x.shapeOf().at(':1'), [2n]])),
  }));
  assert.deepEqual(
    Object.values(graph.outputs).map((output) => output.shape),
    [
      ['n', 1],
      ['n', { min: 0, max: 4 }],
      [1, 2],
      ['2*n+1', 4],
      [2, 'n', 2],
    ],
  );
  const keep = [false, true, false, true];
  const results = graph.run({ x: counting(2, 4), keep });
  assert.deepEqual(results.reversed.toArray(), [[7], [3]]);
  assert.deepEqual([...results.masked.toTypedArray()], [1, 3, 5, 7]);
  assert.deepEqual(results.corner.toArray(), [[4, 7]]);
  assertFails(() => graph.run({ x: counting(1, 4), keep }), 'shape', 'axis 0 needs 0 <= lower');
  assertFails(() => sw.graph({ x }, ({ x }) => ({ y: x.at(0, 4) })), 'index', 'axis 1 of size 4');
  assertFails(() => sw.graph({ x }, ({ x }) => ({ y: x.set(0, 1) })), 'value', 'symbolic');
});

test('an index of no items assigns only to a scalar', () => {
  const [logits, scalar] = [sw.ones([3]), sw.tensor(1)];
  assertFails(() => logits.set([], -1), 'index', /'\.\.\.'.*\[\[\]\]/);
  logits.set([[]], -1);
  scalar.set([], -1);
  assert.deepEqual([logits.toArray(), scalar.item()], [[1, 1, 1], -1]);
});

test('the usual slips in an index string are named', () => {
  const x = sw.zeros([4, 4]);
  for (const index of ['63.37:175.49', '1:2.5', '.5', '1e-7:', 'NaN:', '[1.5]']) {
    assertFails(() => x.at(index), 'index', 'bounds must be integers');
  }
  for (const index of ['[::-1, 3]', '[1:3]', '[..., 0]', '[0, :]', '[None]']) {
    assertFails(() => x.at(index), 'index', 'outer brackets');
  }
});
