import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as sw from 'stridewise';

await sw.init();

const of = (dtype, values) => sw.tensor(values, { dtype });
const described = (x) => [x.dtype, x.toArray()];

test('a number is a weak scalar', () => {
  const bytes = of('uint8', [10, 250]);
  assert.deepEqual(described(bytes.add(10)), ['uint8', [20, 4]]);
  assert.deepEqual(described(sw.subtract(0, bytes)), ['uint8', [246, 6]]);
  assert.deepEqual(described(bytes.multiply(0.5)), ['float32', [5, 125]]);
  assert.deepEqual(described(of('float16', [1]).add(0.5)), ['float16', [1.5]]);
  assert.deepEqual(described(of('float64', [1]).multiply(0.1)), ['float64', [0.1]]);
  assert.deepEqual(described(of('int64', [2n ** 62n]).add(1n)), ['int64', [2n ** 62n + 1n]]);
  assert.deepEqual(described(sw.add(1, 2)), ['float32', 3]);
  assert.throws(() => bytes.add(256), {
    code: 'value',
    message: 'add: the number 256 does not fit uint8',
  });
});

test('comparisons answer for any number', () => {
  const bytes = of('uint8', [0, 255]);
  assert.deepEqual(bytes.less(256).toArray(), [true, true]);
  assert.deepEqual(bytes.greater(-1).toArray(), [true, true]);
  assert.deepEqual(bytes.equal(511).toArray(), [false, false]);
  assert.deepEqual(bytes.greaterEqual(0.5).toArray(), [false, true]);
  assert.deepEqual(
    of('int32', [2 ** 24 + 1])
      .greater(2 ** 24 + 0.5)
      .toArray(),
    [true],
  );
});

test('an integer with a float gives that float, and integer division float32', () => {
  assert.deepEqual(described(of('int64', [3]).add(of('float16', [0.5]))), ['float16', [3.5]]);
  assert.deepEqual(described(of('int32', [7, 1, 0]).divide(of('int64', [2, 0, 0]))), [
    'float32',
    [3.5, Infinity, NaN],
  ]);
  assert.deepEqual(described(of('int64', [1]).divide(of('uint64', [2]))), ['float32', [0.5]]);
});

test('NaN passes through maximum, minimum, clip and relu at every place', () => {
  for (let length = 1; length <= 35; length++) {
    for (let place = 0; place < length; place++) {
      sw.scope(() => {
        const values = Array.from({ length }, (_, i) => (i === place ? NaN : 1));
        const x = sw.tensor(values);
        for (const result of [
          x.maximum(0),
          sw.maximum(0, x),
          x.minimum(2),
          sw.minimum(2, x),
          x.clip(0, 2),
          x.relu(),
        ]) {
          assert.deepEqual(result.toArray(), values);
        }
      });
    }
  }
});

test('clip leaves a side open', () => {
  assert.deepEqual(sw.clip([-2, 0, 2], -1).toArray(), [-1, 0, 2]);
  assert.deepEqual(sw.clip([-2, 0, 2], null, 1).toArray(), [-2, 0, 1]);
});

test('activations have their values and limits in both precisions', () => {
  const x = [-Infinity, -1, 0, 2, Infinity];
  const expected = [
    [sw.sigmoid, [0, 0.2689414213699951, 0.5, 0.8807970779778823, 1]],
    [sw.erf, [-1, -0.8427007929497149, 0, 0.9953222650189527, 1]],
    [sw.gelu, [0, -0.15865525393145707, 0, 1.9544997361036416, Infinity]],
    [
      (v) => sw.gelu(v, { approximate: 'tanh' }),
      [0, -0.15880800939172324, 0, 1.954597694087775, Infinity],
    ],
  ];
  for (const [dtype, tolerance] of [
    ['float32', 6e-7],
    ['float64', 1e-15],
  ]) {
    for (const [activation, values] of expected) {
      activation(of(dtype, x))
        .toArray()
        .forEach((value, i) => {
          assert.ok(
            value === values[i] || Math.abs(value - values[i]) <= tolerance,
            `${value} for ${values[i]}`,
          );
        });
    }
  }
});

test('a result that changes nothing is still a copy', () => {
  const x = of('int32', [1, 2]);
  for (const result of [x.floor(), x.round(), x.clip()]) result.view().fill(9);
  assert.deepEqual(x.toArray(), [1, 2]);
});

test('errors name the function and the cause, and leak nothing', () => {
  const [x, flags, whole] = [sw.zeros([2, 3]), sw.tensor([true]), of('int8', [2])];
  const before = sw.memory();
  for (const [action, code, message] of [
    [() => x.add([1, 2]), 'shape', 'add: shapes [2, 3] and [2] do not broadcast on axis 1'],
    [() => flags.subtract(flags), 'dtype', 'subtract: bool is not supported; use logicalXor'],
    [
      () => whole.power(-1),
      'value',
      /^power: the integer 2 cannot be raised to the negative power -1/,
    ],
    [() => x.multiply(), 'value', /^multiply: /],
    [() => x.gelu({ approximate: true }), 'value', /^gelu: approximate must be one of none, tanh/],
  ]) {
    assert.throws(action, { name: 'TensorError', code, message });
  }
  assert.deepEqual([sw.memory().tensors, sw.memory().bytes], [before.tensors, before.bytes]);
});

test('a graph of elementwise functions gives the bits of the eager calls, and shows its nodes', () => {
  const f = ({ x, bias }) => {
    const shifted = x.astype('float32').divide(255).subtract(bias);
    return { y: shifted.tanh().multiply(shifted).clip(-0.5, 0.5).astype('float16').exp() };
  };
  const g = sw.graph(
    { x: { dtype: 'uint8', shape: ['n', 3] }, bias: { dtype: 'float32', shape: [3] } },
    f,
  );
  const feeds = {
    x: sw.arange(0, 3003).astype('uint8').reshape([-1, 3]),
    bias: sw.tensor([0.1, 0.5, 0.9]),
  };
  assert.deepEqual(g.run(feeds).y.toArray(), f(feeds).y.toArray());
  assert.deepEqual(
    g.nodes.map(({ op }) => op),
    ['Cast', 'Div', 'Sub', 'Tanh', 'Mul', 'Clip', 'Cast', 'Exp'],
  );
});
