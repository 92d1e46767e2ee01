// Elementwise, layout, normalisation and algebra operators that are written as others.
import { tensorOf } from '../support/onnx/random.js';
import { agreesWithOnnxRuntime } from './trials.js';

const ints = (...values) => tensorOf('int64', [values.length], values);
const float = (number) => ({ float: number });
const real = (random, ...dims) => random.tensor('float32', dims);
/** Sizes from 1 up, and now and then an empty batch. */
const batched = (random, rank) => [random.pick(0, 1, 1, 2, 2, 3), ...random.ints(rank - 1, 1, 4)];

agreesWithOnnxRuntime('activations and trigonometry', (random) => {
  const alpha = float(random.real(0.1, 2));
  const [opType, attributes] = random.pick(
    ...'Tan Asin Acos Atan Sinh Cosh Asinh Acosh Atanh Softsign Mish'
      .split(' ')
      .map((name) => [name]),
    ...['Elu', 'Celu', 'ThresholdedRelu', 'Selu', 'Swish'].map((name) => [name, { alpha }]),
    ['Celu', { alpha: float(-alpha.float) }],
    ['Shrink', { bias: alpha, lambd: float(random.real(0, 1)) }],
  );
  const type = random.pick('float32', 'float32', 'float16');
  const tolerance = { absolute: 1e-6, relative: type === 'float16' ? 4e-3 : 1e-5 };
  return { opType, opset: 24, attributes, tolerance, inputs: [random.tensor(type, [3, 7], -3, 3)] };
});

agreesWithOnnxRuntime('bit operators', (random) => {
  const opType = random.pick('BitwiseAnd', 'BitwiseOr', 'BitwiseXor', 'BitwiseNot', 'BitShift');
  const type = random.pick(
    'uint8',
    'uint32',
    'uint64',
    ...(opType === 'BitShift' ? [] : ['int8', 'int64']),
  );
  const inputs = [random.tensor(type, [2, 19], -1000, 1000), random.tensor(type, [19], 0, 70)];
  const attributes = opType === 'BitShift' ? { direction: random.pick('LEFT', 'RIGHT') } : {};
  return { opType, attributes, inputs: inputs.slice(0, opType === 'BitwiseNot' ? 1 : 2) };
});

agreesWithOnnxRuntime('layout', (random) => {
  const blocksize = random.int(1, 3);
  const [n, , h, w] = batched(random, 4);
  const c = random.pick(1, 2, 3, 17);
  const timeAxis = random.int(0, 1);
  return random.pick(
    {
      opType: 'DepthToSpace',
      inputs: [real(random, n, c * blocksize ** 2, h, w)],
      attributes: { blocksize, mode: random.pick('DCR', 'CRD') },
    },
    {
      opType: 'SpaceToDepth',
      inputs: [real(random, n, c, h * blocksize, w * blocksize)],
      attributes: { blocksize },
    },
    {
      opType: 'CenterCropPad',
      inputs: [real(random, c, h + 3, w + 2), ints(...random.ints(2, 1, 8))],
      attributes: { axes: [-1, 1] },
    },
    {
      opType: 'EyeLike',
      inputs: [real(random, h, w)],
      attributes: { k: random.int(-4, 4), dtype: random.pick(undefined, 7) },
    },
    { opType: 'Flatten', inputs: [real(random, n, c, h)], attributes: { axis: random.int(-3, 3) } },
    {
      opType: 'ReverseSequence',
      inputs: [
        real(random, c, h, w),
        random.tensor('int64', [timeAxis ? c : h], 0, timeAxis ? h : c),
      ],
      attributes: { time_axis: timeAxis, batch_axis: 1 - timeAxis },
    },
    { opType: 'Squeeze', inputs: [real(random, 1, c, 1), random.pick(ints(), ints(0))] },
    {
      opType: 'NonZero',
      inputs: [random.tensor('int32', random.ints(random.int(0, 2), 1, 3), 0, 1)],
    },
    {
      opType: 'Clip',
      inputs: [
        tensorOf('float32', [3], [Infinity, -Infinity, 2]),
        ...[0, 1].map((bound) => random.pick(null, tensorOf('float32', [1], [bound]))),
      ],
    },
  );
});

agreesWithOnnxRuntime('OneHot, Hardmax, Unique and CumProd', (random) => {
  const dims = random.ints(random.int(1, 3), 1, 4);
  const axis = random.int(-dims.length, dims.length - 1);
  const few = random.tensor(random.pick('int8', 'int64'), dims, -1, 1);
  return random.pick(
    {
      opType: 'OneHot',
      inputs: [random.tensor('int64', dims, -6, 6), ints(random.int(1, 5)), real(random, 2)],
      attributes: { axis },
    },
    {
      opType: 'Hardmax',
      opset: random.pick(11, 13),
      inputs: [real(random, ...dims)],
      attributes: { axis },
    },
    {
      opType: 'Unique',
      inputs: [few],
      outputs: ['y', 'first', 'inverse', 'counts'],
      attributes: { axis: random.pick(undefined, axis), sorted: random.int(0, 1) },
    },
    {
      opType: 'CumProd',
      opset: 26,
      inputs: [
        random.tensor(random.pick('float32', 'int32'), dims, -3, 3),
        tensorOf('int32', [], [axis]),
      ],
      attributes: { exclusive: random.int(0, 1), reverse: random.int(0, 1) },
    },
  );
});

agreesWithOnnxRuntime('normalisations', (random) => {
  const [n, c, h, w] = batched(random, 4);
  const groups = random.int(1, 3);
  const x = real(random, n, c * groups, h + 2, w + 1);
  const weights = () => real(random, c * groups);
  const drawn = random.pick(
    {
      opType: 'GroupNormalization',
      inputs: [x, weights(), weights()],
      attributes: { num_groups: groups },
    },
    { opType: 'InstanceNormalization', inputs: [x, weights(), weights()] },
    {
      opType: 'LpNormalization',
      inputs: [x],
      attributes: { p: random.int(1, 2), axis: random.int(-4, 3) },
    },
    {
      opType: 'MeanVarianceNormalization',
      inputs: [x],
      attributes: { axes: random.pick(undefined, [1, 2, 3]) },
    },
    {
      opType: 'LRN',
      inputs: [x],
      attributes: {
        size: random.pick(1, 3, 5),
        alpha: float(0.3),
        beta: float(random.real(0.2, 1)),
        bias: float(2),
      },
    },
    { opType: random.pick('GlobalLpPool', 'GlobalMaxPool', 'GlobalAveragePool'), inputs: [x] },
  );
  return { ...drawn, tolerance: { ofLargest: 1e-3 } };
});

agreesWithOnnxRuntime('losses', (random) => {
  const [n, classes, ...rest] = random.ints(random.int(2, 4), 2, 4);
  return {
    opType: random.pick('NegativeLogLikelihoodLoss', 'SoftmaxCrossEntropyLoss'),
    inputs: [
      real(random, n, classes, ...rest),
      random.tensor(random.pick('int32', 'int64'), [n, ...rest], 0, classes - 1),
      ...(random.chance() ? [random.tensor('float32', [classes], 0.5, 2)] : []),
    ],
    attributes: {
      reduction: random.pick('none', 'sum', 'mean'),
      ignore_index: random.pick(undefined, 1),
    },
  };
});

agreesWithOnnxRuntime('Einsum', (random) => {
  const sizes = Object.fromEntries([...'abcde'].map((label) => [label, random.pick(1, 2, 3, 5)]));
  const dots = random.pick('', '', '...');
  const type = random.pick('float32', 'float64', 'int32');
  const terms = random
    .ints(random.int(1, 4), 1, 3)
    .map((rank) => random.ints(rank, 0, 4).map((i) => 'abcde'[i]));
  const kept = [...new Set(terms.flat())].filter(() => random.chance()).reverse();
  const left = terms.map((term) => dots + term.join('')).join(',');
  return {
    opType: 'Einsum',
    inputs: terms.map((term) =>
      random.tensor(type, [
        ...(dots ? [random.pick(1, 2), 3] : []),
        ...term.map((label) => sizes[label]),
      ]),
    ),
    attributes: { equation: random.chance(0.8) ? `${left}->${kept.join('')}${dots}` : left },
  };
});

agreesWithOnnxRuntime('Det', (random) => {
  const size = random.int(1, 6);
  return {
    opType: 'Det',
    inputs: [real(random, ...random.ints(random.int(0, 2), 1, 3), size, size)],
  };
});
