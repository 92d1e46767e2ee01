// What opsets 28 and 29 added. ONNX 1.22's node tests end at opset 27.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as sw from 'stridewise';
import { model, node, tensor, value } from '../support/onnx/build.js';
import { ONNX_DTYPES } from '../support/onnx/dtypes.js';
import { runOnce } from '../support/onnx/run.js';

await sw.init();

const floats = (shape, ...values) => ['float32', shape, values];

/** Runs one node on a fed `x` and constants, optimised and not. Gives nested arrays. */
async function apply(opType, [dtype, shape, values], constants, attributes = {}, opset = 29) {
  const names = constants.map((_, i) => `c${i}`);
  const bytes = model({
    opset,
    inputs: [value('x', dtype, shape)],
    weights: constants.map((constant, i) => tensor(names[i], ...constant)),
    nodes: [node(opType, ['x', ...names], ['y'], attributes)],
  });
  const x = { type: dtype, dims: shape, data: ONNX_DTYPES[dtype].Array.from(values) };
  const { y } = await runOnce(bytes, { x }, { optimize: false });
  assert.deepEqual((await runOnce(bytes, { x })).y, y);
  return y;
}

test('Gemm takes a vector or a stack of matrices from opset 29', async () => {
  const b = floats([2, 2], 1, 2, 3, 4);
  const bias = floats([2], 10, 20);
  const vector = floats([2], 1, 2);
  assert.deepEqual(await apply('Gemm', vector, [b]), [7, 10]);
  assert.deepEqual(await apply('Gemm', vector, [b], { transA: 1 }), [7, 10]);

  const rows = floats([2, 1, 2], 1, 2, 3, 4);
  assert.deepEqual(await apply('Gemm', rows, [b, bias], { transB: 1 }), [[[15, 31]], [[21, 45]]]);
  const columns = floats([2, 2, 1], 1, 2, 3, 4);
  const scaled = { transA: 1, alpha: { float: 2 }, beta: { float: 0.5 } };
  assert.deepEqual(await apply('Gemm', columns, [b, bias], scaled), [[[19, 30]], [[35, 54]]]);

  await assert.rejects(apply('Gemm', rows, [b], {}, 28), /A must have rank 2/);
  await assert.rejects(apply('Gemm', rows, [bias]), sw.TensorError);
});

test('a scatter takes the mean of an element and its updates', async () => {
  const mean = { reduction: 'mean' };
  const updates = [['int32', [3], [0, -3, 2]], floats([3], 2, 6, 4)];
  assert.deepEqual(
    await apply('ScatterElements', floats([3], 1, 2, 3), updates, mean),
    [3, 2, 3.5],
  );
  const rows = [['int32', [2, 1], [0, 0]], floats([2, 2], 3, 4, 5, 6)];
  const result = await apply('ScatterND', floats([2, 2], 1, 2, 7, 8), rows, mean);
  assert.deepEqual(result.flat(), [3, 4, 7, 8]);
});

test("a scatter's mean of integers rounds down and does not overflow", async () => {
  const meanOf = (dtype, first, ...rest) => {
    const constants = [
      ['int64', [2], [0, 0]],
      [dtype, [2], rest],
    ];
    return apply('ScatterElements', [dtype, [1], [first]], constants, { reduction: 'mean' });
  };
  assert.deepEqual(await meanOf('int8', -128, -128, -127), [-128]);
  assert.deepEqual(await meanOf('int32', 3, -2, -2), [-1]);
  const least = -(2n ** 63n);
  assert.deepEqual(await meanOf('int64', least, least + 1n, least + 4n), [least + 1n]);
  const most = 2n ** 64n - 1n;
  assert.deepEqual(await meanOf('uint64', most, most, most - 1n), [most - 1n]);
  await assert.rejects(meanOf('bool', 1, 1, 1), /bools have no mean/);
});

test('Mod of floats takes the sign of the divisor, at zero and infinity too', async () => {
  const divisors = floats([4], 3, -3, Infinity, Infinity);
  const rests = await apply('Mod', floats([4], -4, 0, 1, -1), [divisors], {}, 28);
  assert.deepEqual(rests, [2, -0, 1, Infinity]);
});

const rounded = (values) => values.map((entry) => Number(entry.toPrecision(5)));

test('SwiGLU and GeGLU gate their second input', async () => {
  const [gate, signal] = [floats([2], 1, -1), floats([2], 2, 10)];
  assert.deepEqual(
    rounded(await apply('SwiGLU', gate, [signal], { alpha: { float: 2 } }, 28)),
    [1.7616, -1.192],
  );
  assert.deepEqual(rounded(await apply('GeGLU', gate, [signal])), [1.6827, -1.5866]);
});

test('Expm1 and Log1p keep what is tiny', async () => {
  assert.deepEqual(
    rounded(await apply('Expm1', floats([3], 1e-9, 1, -Infinity), [])),
    [1e-9, 1.7183, -1],
  );
  assert.deepEqual(rounded(await apply('Log1p', floats([3], 1e-9, 1, -1), [])), [
    1e-9,
    0.69315,
    -Infinity,
  ]);
});

test('LogCumSumExp neither overflows nor loses an infinity or a NaN', async () => {
  const x = floats([7], -Infinity, 1000, 1000, Infinity, Infinity, NaN, 1);
  assert.deepEqual(rounded(await apply('LogCumSumExp', x, [])), [
    -Infinity,
    1000,
    1000.7,
    Infinity,
    Infinity,
    NaN,
    NaN,
  ]);
});

test('MeanVarianceNormalization takes an epsilon from opset 29', async () => {
  const attributes = { axes: [0], epsilon: { float: 3 } };
  assert.deepEqual(
    await apply('MeanVarianceNormalization', floats([2], 1, 3), [], attributes),
    [-0.25, 0.25],
  );
});
