// Quantised operators, of ONNX and of ONNX Runtime, and the fused products that its optimiser writes.
import { tensorOf } from '../support/onnx/random.js';
import { agreesWithOnnxRuntime } from './trials.js';

const domain = 'com.microsoft';
const ONE_STEP = { steps: 1, absolute: 1e-6, ofLargest: 1e-4 };

const byteType = (random) => random.pick('uint8', 'int8');
const bytes = (random, type, dims) =>
  type === 'int8' ? random.tensor(type, dims, -128, 127) : random.tensor(type, dims, 0, 255);
// Without VNNI, ONNX Runtime's own sums saturate for uint8 times full-range int8.
const weightBytes = (random, type, dims) =>
  type === 'int8' ? random.tensor(type, dims, -64, 63) : bytes(random, type, dims);
const scales = (random, dims = [], size = 0.02, type = 'float32') =>
  random.tensor(type, dims, size / 2, size);
const maybe = (random, input) => (random.chance(0.7) ? input : null);
const perColumn = (random, columns) => random.pick([], [columns]);
const rowsOf = (random, depth) => [...random.pick([1], [2], [3], [7], [2, 5], [70]), depth];

/** Bytes, their scale and their zero point. */
const quantized = (random, type, dims, size) => [
  bytes(random, type, dims),
  scales(random, [], size),
  bytes(random, type, []),
];

function convolution(random) {
  const rank = random.int(1, 3);
  const group = random.pick(1, 1, 2, 5);
  const [channels, filters] = [random.pick(1, 1, 3, 18), random.pick(1, 2, 9, 17)];
  const kernel = random.chance(0.2) ? Array(rank).fill(1) : random.ints(rank, 1, 3);
  const auto_pad = random.pick('NOTSET', 'NOTSET', 'VALID', 'SAME_UPPER', 'SAME_LOWER');
  const isPadded = auto_pad === 'NOTSET' && random.chance(0.7);
  return {
    image: [random.int(1, 2), group * channels, ...random.ints(rank, 5, rank === 3 ? 6 : 11)],
    filters: [group * filters, channels, ...kernel],
    attributes: {
      group,
      auto_pad,
      strides: random.chance() ? random.ints(rank, 1, 3) : undefined,
      pads: isPadded ? random.ints(2 * rank, 0, 2) : undefined,
      dilations: isPadded ? random.ints(rank, 1, 2) : undefined,
    },
  };
}

agreesWithOnnxRuntime('ConvInteger', (random) => {
  const { image, filters, attributes } = convolution(random);
  const [left, right] = [byteType(random), byteType(random)];
  const inputs = [bytes(random, left, image), weightBytes(random, right, filters)];
  inputs.push(maybe(random, bytes(random, left, [])), maybe(random, bytes(random, right, [])));
  return { opType: 'ConvInteger', inputs, attributes };
});

agreesWithOnnxRuntime('QLinearConv', (random) => {
  const { image, filters, attributes } = convolution(random);
  const left = byteType(random);
  const right = left === 'int8' ? left : byteType(random);
  const isVendors = random.chance(0.3);
  const shape = isVendors ? [image[0], ...image.slice(2), image[1]] : image;
  return {
    opType: 'QLinearConv',
    domain: isVendors ? domain : undefined,
    attributes: { ...attributes, channels_last: isVendors ? 1 : undefined },
    inputs: [
      ...quantized(random, left, shape),
      weightBytes(random, right, filters),
      scales(random, perColumn(random, filters[0])),
      weightBytes(random, right, []),
      scales(random, [], 0.4),
      bytes(random, left, []),
      maybe(random, random.tensor('int32', [filters[0]], -9999, 9999)),
    ],
  };
});

agreesWithOnnxRuntime('products of bytes', (random) => {
  const [depth, columns] = [random.int(1, 70), random.int(1, 40)];
  const left = byteType(random);
  const right = left === 'int8' ? left : byteType(random);
  const opType = random.pick(
    ...['MatMulInteger', 'QLinearMatMul', 'MatMulIntegerToFloat', 'DynamicQuantizeMatMul', 'QGemm'],
  );
  const [transA, transB] = opType === 'QGemm' ? random.ints(2, 0, 1) : [];
  const rows = opType === 'QGemm' ? [random.int(1, 9), depth] : rowsOf(random, depth);
  const [a, aScale, aZero] = quantized(random, left, transA ? rows.toReversed() : rows);
  const b = weightBytes(random, right, transB ? [columns, depth] : [depth, columns]);
  const along = perColumn(random, columns);
  const [bScale, bZero] = [scales(random, along), weightBytes(random, right, along)];
  const result = [scales(random, [], 0.5), bytes(random, left, [])];
  const bias = maybe(random, random.tensor('float32', [columns]));
  const offsets = random.tensor('int32', random.pick([], [columns], [rows[0], 1]), -999, 999);
  const both = [a, aScale, aZero, b, bScale, bZero];
  return {
    opType,
    ...{
      MatMulInteger: { inputs: [a, b, maybe(random, aZero), maybe(random, bZero)] },
      QLinearMatMul: { inputs: [...both, ...result] },
      MatMulIntegerToFloat: {
        domain,
        inputs: [a, b, aScale, bScale, maybe(random, aZero), maybe(random, bZero), bias],
      },
      DynamicQuantizeMatMul: {
        domain,
        inputs: [random.tensor('float32', rows), b, bScale, maybe(random, bZero), bias],
      },
      QGemm: {
        domain,
        inputs: [...both, maybe(random, offsets), ...(random.chance() ? result : [])],
        attributes: { transA, transB, alpha: { float: random.pick(1, 0.75) } },
      },
    }[opType],
  };
});

agreesWithOnnxRuntime('MatMulNBits', (random) => {
  const [K, N] = [random.pick(random.int(1, 300), 64, 1100), random.int(1, 40)];
  const [bits, block_size] = [random.pick(2, 4, 4, 8), random.pick(16, 32, 64, 128, 256)];
  const type = random.pick('float32', 'float32', 'float16');
  const accuracy_level = random.pick(0, 1, 4);
  const blocks = Math.ceil(K / block_size);
  const zeroPoints = random.pick(
    null,
    bytes(random, 'uint8', [N, Math.ceil((blocks * bits) / 8)]),
    random.tensor(type, [N, blocks], 0, 2 ** bits - 1),
  );
  return {
    opType: 'MatMulNBits',
    domain,
    attributes: { K, N, bits, block_size, accuracy_level },
    inputs: [
      random.tensor(type, rowsOf(random, K)),
      bytes(random, 'uint8', [N, blocks, (block_size * bits) / 8]),
      scales(random, random.pick([N, blocks], [N * blocks]), 0.02, type),
      zeroPoints,
      // With g_idx, ONNX Runtime reads all codes as 4 bits.
      bits === 4 && random.chance(0.3) ? random.tensor('int32', [K], 0, blocks - 1) : null,
      maybe(random, random.tensor(type, [N])),
    ],
    tolerance: { ofLargest: accuracy_level === 4 ? 3e-2 : type === 'float16' ? 5e-3 : 1e-4 },
  };
});

// With transB = 0, ONNX Runtime departs from its own description, which we follow.
agreesWithOnnxRuntime('MatMulBnb4', (random) => {
  const [K, N] = [random.pick(random.int(1, 99), 64, 128), random.int(1, 40)];
  const block_size = random.pick(16, 32, 64);
  return {
    opType: 'MatMulBnb4',
    domain,
    attributes: { K, N, block_size, quant_type: random.int(0, 1) },
    inputs: [
      random.tensor('float32', rowsOf(random, K)),
      bytes(random, 'uint8', [Math.ceil((N * K) / 2)]),
      scales(random, [Math.ceil((N * K) / block_size)], 1),
    ],
  };
});

agreesWithOnnxRuntime('GatherBlockQuantized of bytes', (random) => {
  const [bits, block_size] = [random.pick(2, 4, 8), random.pick(16, 32)];
  const outer = random.ints(random.int(1, 2), 1, 9);
  const width = random.int(1, 40);
  const blocks = Math.ceil((width * 8) / bits / block_size);
  return {
    opType: 'GatherBlockQuantized',
    domain,
    attributes: { bits, block_size, quantize_axis: outer.length },
    inputs: [
      bytes(random, 'uint8', [...outer, width]),
      random.tensor('int64', random.ints(random.int(0, 2), 1, 3), -outer[0] - 1, outer[0]),
      scales(random, [...outer, blocks]),
      maybe(random, bytes(random, 'uint8', [...outer, Math.ceil((blocks * bits) / 8)])),
    ],
  };
});

agreesWithOnnxRuntime('QLinear functions', (random) => {
  const type = byteType(random);
  const dims = random.ints(3, 1, 6);
  const operand = (shape = dims) => quantized(random, type, shape, 0.05);
  const loose = ([values, scale, zero]) => [values, scale, maybe(random, zero)];
  const result = operand().slice(1);
  const pair = [...loose(operand()), ...loose(operand(random.pick(dims, [], [dims[2]])))];
  const axis = random.int(-3, 2);
  const [opType, inputs, attributes] = random.pick(
    ['QLinearAdd', [...pair, result[0], maybe(random, result[1])]],
    ['QLinearMul', [...pair, ...result]],
    ['QLinearSigmoid', [...loose(operand()), scales(random, [], 0.008), maybe(random, result[1])]],
    ['QLinearLeakyRelu', [...loose(operand()), ...result], { alpha: { float: 0.3 } }],
    [
      'QLinearSoftmax',
      [
        ...operand(),
        tensorOf('float32', [], [1 / 256]),
        tensorOf(type, [], [type === 'int8' ? -128 : 0]),
      ],
      { axis, opset: random.pick(11, 13) },
    ],
    ['QLinearConcat', [...result, ...operand(), ...operand(), ...operand()], { axis }],
    ['QLinearWhere', [random.tensor('bool', dims, 0, 1), ...operand(), ...operand(), ...result]],
  );
  return { opType, domain, inputs, attributes, tolerance: ONE_STEP };
});

agreesWithOnnxRuntime('QLinear pools', (random) => {
  const type = byteType(random);
  const rank = random.int(1, 3);
  const inputs = [
    ...quantized(random, type, random.ints(rank + 2, 3, 6)),
    ...quantized(random, type, []).slice(1),
  ];
  const attributes = { channels_last: random.int(0, 1) };
  const drawn = { domain, inputs, attributes, tolerance: ONE_STEP };
  if (random.chance(0.3)) return { opType: 'QLinearGlobalAveragePool', ...drawn };
  Object.assign(attributes, {
    kernel_shape: random.ints(rank, 2, 3),
    strides: random.ints(rank, 1, 2),
    pads: random.ints(2 * rank, 0, 1),
    count_include_pad: random.int(0, 1),
    ceil_mode: random.int(0, 1),
  });
  return { opType: 'QLinearAveragePool', ...drawn };
});

agreesWithOnnxRuntime('QuantizeLinear and DequantizeLinear', (random) => {
  const type = random.pick('uint8', 'int8', 'uint8', 'int8', 'uint16', 'int16');
  const dims = random.ints(3, 1, 7);
  const axis = random.int(0, 2);
  const along = random.pick([], [dims[axis]]);
  const parameters = [scales(random, along), random.tensor(type, along, 0, 99)];
  const x = random.tensor('float32', dims, -4, 4);
  if (type.endsWith('8')) x.data[0] = random.pick(NaN, Infinity, -Infinity, 1e30, -1e9);
  const [opType, first] = random.pick(
    ['QuantizeLinear', x],
    ['DequantizeLinear', random.tensor(type, dims, 0, 127)],
  );
  const inputs = [first, ...parameters];
  return { opType, domain: random.pick(undefined, domain), inputs, attributes: { axis } };
});

agreesWithOnnxRuntime('FusedConv', (random) => {
  const { image, filters, attributes } = convolution(random);
  const [activation, ...floats] = random.pick(
    ...[['Relu'], ['Tanh'], ['Sigmoid'], ['Silu'], ['LeakyRelu', 0.2], ['Clip', -1, 2]],
    ['HardSigmoid', 0.3, 0.4],
  );
  const inputs = [image, filters, [filters[0]]].map((dims) => random.tensor('float32', dims));
  const activation_params = floats.length > 0 ? { floats } : undefined;
  return {
    opType: 'FusedConv',
    domain,
    inputs,
    attributes: { ...attributes, activation, activation_params },
  };
});

agreesWithOnnxRuntime('FusedGemm', (random) => {
  const [rows, depth, columns] = random.ints(3, 1, 20);
  const [transA, transB] = random.ints(2, 0, 1);
  const [activation, ...names] = random.pick(
    ...[['Relu'], ['Sigmoid'], ['Tanh'], ['Softplus'], ['Softsign']],
    ...['LeakyRelu', 'Elu', 'ThresholdedRelu'].map((name) => [name, 'alpha']),
    ...['HardSigmoid', 'ScaledTanh', 'ParametricSoftplus'].map((name) => [name, 'alpha', 'beta']),
    ['Selu', 'alpha', 'gamma'],
  );
  const factor = () => ({ float: random.pick(1, 0.6) });
  const attributes = { activation, transA, transB, alpha: factor(), beta: factor() };
  for (const name of names) attributes[`activation_${name}`] = { float: random.real(0.1, 2) };
  const inputs = [
    transA ? [depth, rows] : [rows, depth],
    transB ? [columns, depth] : [depth, columns],
    random.pick([], [columns], [1, columns], [rows, 1], [rows, columns]),
  ].map((dims) => random.tensor('float32', dims));
  return { opType: 'FusedGemm', domain, inputs, attributes };
});

agreesWithOnnxRuntime('FusedMatMul', (random) => {
  const [rows, depth, columns] = random.ints(3, 1, 12);
  const batch = random.ints(random.int(0, 2), 1, 3);
  const [transA, transB] = random.ints(2, 0, 1);
  const [transBatchA, transBatchB] = random.ints(2, 0, Math.min(1, batch.length));
  const operand = (sides, transposes, movesRows) => {
    const [first, last] = transposes ? sides.toReversed() : sides;
    return random.tensor('float32', movesRows ? [first, ...batch, last] : [...batch, first, last]);
  };
  return {
    opType: 'FusedMatMul',
    domain,
    inputs: [
      operand([rows, depth], transA, transBatchA),
      operand([depth, columns], transB, transBatchB),
    ],
    attributes: { transA, transB, transBatchA, transBatchB, alpha: { float: random.pick(1, 0.3) } },
  };
});
