// A small model for every operator, in each form that it has had. They are tests, and fuzzing seeds.
import { graph, model, node, tensor, value } from './build.js';
import { ONNX_DTYPES } from './dtypes.js';

const sizeOf = (shape) => shape.reduce((product, size) => product * size, 1);
const filled = (dtype, shape, entry) => ({
  dtype,
  shape,
  values: Array.from({ length: sizeOf(shape) }, (_, i) => entry(i)),
});

// Operands. The first of each node is an input of the model, and the rest are weights.
const real = (...shape) => filled('float32', shape, (i) => 2 * Math.sin(3 * i + shape.length));
const positive = (...shape) => filled('float32', shape, (i) => 1.5 + Math.sin(5 * i));
const flags = (...shape) => filled('bool', shape, (i) => (i + shape.length) % 3 !== 0);
const whole = (dtype, ...shape) => filled(dtype, shape, (i) => 1 + ((i * 7) % 11));
const table = (shape, values) => ({ dtype: 'int64', shape, values });
const ints = (...values) => table([values.length], values);
const floats = (...values) => ({ dtype: 'float32', shape: [values.length], values });
const scalar = (dtype, number) => ({ dtype, shape: [], values: [number] });
const float = (number) => ({ float: number });

const x = real(2, 3, 4);
const image = real(1, 4, 5, 6);
const each = (names, ...rest) => names.split(' ').map((name) => [name, ...rest]);
const branch = (opType, input) => ({
  graph: graph({ nodes: [node(opType, [input], ['t'])], outputs: ['t'] }),
});

const REDUCTIONS =
  'ReduceSum ReduceMean ReduceProd ReduceMax ReduceMin ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceSumSquare';
const lstm = (directions) => [
  real(3, 2, 4),
  real(directions, 8, 4),
  real(directions, 8, 2),
  real(directions, 16),
];

/** Each is an operator, an opset, operands (null is omitted), attributes and a count of outputs. */
// prettier-ignore
const ROWS = [
  ...each('Identity Neg Abs Sign Exp Sin Cos Erf Tanh Floor Ceil Round IsNaN Relu Sigmoid HardSwish Softplus Shape Size NonZero Transpose Flatten Squeeze', 21, [x]),
  ...each('Sqrt Reciprocal Log', 13, [positive(2, 9)]),
  ...each('Add Sub Mul Div Pow Equal Less LessOrEqual Greater GreaterOrEqual PRelu', 19, [positive(2, 3, 4), real(3, 1)]),
  ...each('Add Mul Div Mod Max Equal', 14, [whole('int32', 2, 9), whole('int32', 9)]),
  ...each('Sub Div Pow Min Less', 14, [whole('int64', 5), scalar('int64', 2)]),
  ...each('Min Max Sum Mean', 13, [x, real(4), real(3, 1)]),
  ...each('And Or Xor', 7, [flags(2, 9), flags(9)]),
  ['Not', 7, [flags(19)]],
  ['Mod', 13, [x, positive(4)], { fmod: 1 }],
  ['IsInf', 20, [floats(1, Infinity, -Infinity)], { detect_negative: 0 }],
  ['Clip', 7, [x], { min: float(-1) }],
  ['Clip', 13, [x, null, scalar('float32', 1)]],
  ['LeakyRelu', 16, [x], { alpha: float(0.3) }],
  ['HardSigmoid', 7, [x], { alpha: float(0.4), beta: float(0.3) }],
  ['Gelu', 20, [x], { approximate: 'tanh' }],
  ['Where', 16, [flags(3, 1), x, real(4)]],

  ['Constant', 13, [], { value_ints: [1, 2] }],
  ['ConstantOfShape', 21, [ints(2, 3)], { value: { tensor: tensor('', 'int32', [1], [7]) } }],
  ['Dropout', 10, [x], { ratio: float(0.2) }],
  ['Dropout', 13, [x, scalar('float32', 0.2), scalar('bool', 0)], { seed: 1 }, 2],
  ['Shape', 15, [x], { start: -2, end: 9 }],
  ['Range', 11, [scalar('int64', 1), scalar('int64', 9), scalar('int64', 3)]],
  ['Range', 11, [scalar('float32', 1), scalar('float32', -1), scalar('float32', -0.5)]],
  ['Cast', 21, [x], { to: 6 }],
  ['Cast', 9, [whole('uint8', 19)], { to: 11 }],
  ['CastLike', 19, [x, flags(1)]],
  ['Reshape', 13, [x, ints(0, -1, 2)]],
  ['Reshape', 14, [real(0, 3), ints(3, 0)], { allowzero: 1 }],
  ['Transpose', 13, [x], { perm: [2, 0, 1] }],
  ['Expand', 13, [real(3, 1), ints(2, 1, 4)]],
  ['If', 16, [scalar('bool', 1)], { then_branch: branch('Not', 'in0'), else_branch: branch('Identity', 'in0') }],

  ['Flatten', 13, [x], { axis: -1 }],
  ['Squeeze', 11, [image], { axes: [0] }],
  ['Squeeze', 13, [image, ints(-4)]],
  ['Unsqueeze', 11, [x], { axes: [4, 0] }],
  ['Unsqueeze', 13, [x, ints(-1, 1)]],
  ['Tile', 13, [x, ints(2, 1, 3)]],
  ['Concat', 13, [x, real(2, 1, 4), real(2, 0, 4)], { axis: -2 }],
  ['Split', 11, [x], { axis: 2, split: [1, 3] }, 2],
  ['Split', 13, [x, ints(2, 1)], { axis: 1 }, 2],
  ['Split', 18, [real(7)], { num_outputs: 3 }, 3],
  ['Pad', 7, [x], { pads: [0, 1, 0, 0, 0, 2], value: float(5) }],
  ['Pad', 13, [x, ints(0, -1, 2, 1, 0, -1), scalar('float32', 5)]],
  ...['reflect', 'edge', 'wrap'].map((mode) => ['Pad', 19, [x, ints(1, 2), null, ints(-1)], { mode }]),
  ['Trilu', 14, [x, scalar('int64', -1)], { upper: 0 }],
  ['Slice', 9, [x], { starts: [1, -3], ends: [9, -1], axes: [0, 2] }],
  ['Slice', 13, [x, ints(-1, 0), ints(-9, 4), ints(1, 2), ints(-1, 3)]],
  ['Gather', 13, [x, table([2, 2], [0, -1, 2, 1])], { axis: 1 }],
  ['GatherElements', 13, [real(2, 3), table([2, 2], [0, -1, 2, 1])], { axis: 1 }],
  ['GatherND', 13, [x, table([2, 2], [0, -1, 2, 1])], { batch_dims: 1 }],
  ['ScatterElements', 11, [real(2, 3), table([1, 2], [1, -2]), real(1, 2)]],
  ['ScatterElements', 18, [real(2, 3), table([1, 2], [1, 1]), real(1, 2)], { axis: 1, reduction: 'max' }],
  ['ScatterND', 16, [x, table([2, 2], [0, 2, 0, 2]), real(2, 4)], { reduction: 'add' }],
  ['Compress', 11, [x, flags(3)], { axis: -1 }],
  ['Compress', 9, [x, flags(20)]],

  ...each(REDUCTIONS, 11, [positive(2, 3, 4)], { axes: [0, -1], keepdims: 0 }),
  ...each(REDUCTIONS, 18, [positive(2, 3, 4), ints(1)]),
  ['ReduceSum', 13, [x], { noop_with_empty_axes: 1 }],
  ...each('ArgMax ArgMin', 13, [whole('int32', 2, 23)], { axis: 1, select_last_index: 1 }),
  ['ArgMax', 7, [x], { keepdims: 0 }],
  ['CumSum', 14, [x, scalar('int32', 1)], { exclusive: 1, reverse: 1 }],
  ['TopK', 9, [x], { k: 2, axis: 1 }, 2],
  ['TopK', 11, [real(2, 40), ints(3)], { largest: 0 }, 2],
  ...each('Softmax LogSoftmax', 11, [x]),
  ...each('Softmax LogSoftmax', 13, [x], { axis: 1 }),
  ['LayerNormalization', 17, [x, real(3, 4), real(3, 4)], { axis: 1, epsilon: float(0.01) }, 3],
  ['InstanceNormalization', 7, [image, real(4), real(4)]],
  ['BatchNormalization', 7, [x, real(3, 4), real(3, 4), real(3, 4), positive(3, 4)], { spatial: 0 }],
  ['BatchNormalization', 15, [image, real(4), real(4), real(4), positive(4)], { momentum: float(0.5) }],

  ['MatMul', 13, [x, real(4, 9)]],
  ['MatMul', 13, [real(4), real(2, 4, 3)]],
  ['Gemm', 7, [real(4, 5), real(3, 4), real(3)], { transA: 1, transB: 1, alpha: float(2), beta: float(3) }],
  ['Gemm', 13, [real(1, 4), real(4, 9)]],
  ['Conv', 11, [image, real(3, 4, 3, 2), real(3)], { pads: [1, 0, 2, 1], strides: [2, 1], dilations: [1, 2] }],
  ['Conv', 11, [image, real(4, 1, 3, 3)], { group: 4, auto_pad: 'SAME_LOWER', kernel_shape: [3, 3] }],
  ['Conv', 11, [image, real(9, 4, 1, 1)]],
  ['Conv', 7, [real(2, 4, 7), real(6, 2, 3)], { group: 2 }],
  ['Conv', 11, [real(1, 2, 3, 3, 3), real(2, 2, 2, 2, 2)]],
  ['ConvTranspose', 11, [image, real(4, 2, 2, 3), real(4)], { group: 2, strides: [2, 2], output_padding: [1, 0], pads: [0, 1, 1, 0] }],
  ['ConvTranspose', 11, [real(1, 2, 4), real(2, 1, 3)], { strides: [2], output_shape: [8] }],
  ['MaxPool', 7, [image], { kernel_shape: [2, 2], strides: [2, 2], auto_pad: 'SAME_UPPER' }],
  ['MaxPool', 12, [image], { kernel_shape: [2, 2], strides: [2, 2], dilations: [1, 2], ceil_mode: 1, storage_order: 1 }, 2],
  ['AveragePool', 7, [x], { kernel_shape: [3], pads: [1, 1], count_include_pad: 1 }],
  ['AveragePool', 19, [image], { kernel_shape: [2, 3], strides: [2, 2], dilations: [2, 1], ceil_mode: 1 }],
  ...each('GlobalAveragePool GlobalMaxPool', 7, [image]),
  ['LSTM', 7, [...lstm(2), { dtype: 'int32', shape: [2], values: [3, 1] }, real(2, 2, 2), real(2, 2, 2), real(2, 6)], { hidden_size: 2, direction: 'bidirectional' }, 3],
  ['LSTM', 14, lstm(1), { hidden_size: 2, activations: ['Sigmoid', 'Relu', 'Tanh'] }, 2],

  ['Resize', 10, [image, floats(1, 1, 2, 1.5)], { mode: 'linear' }],
  ['Resize', 10, [image, floats(1, 1, 2, 1.5)]],
  ['Resize', 11, [image, floats(), floats(), ints(1, 4, 3, 9)], { nearest_mode: 'ceil', coordinate_transformation_mode: 'align_corners' }],
  ['Resize', 13, [image, floats(0, 0, 0.2, 0.1, 1, 1, 1.2, 0.9), null, ints(1, 4, 4, 4)], { mode: 'linear', coordinate_transformation_mode: 'tf_crop_and_resize', extrapolation_value: float(9) }],
  ['Resize', 13, [image, null, floats(1, 1, 2, 2)], { mode: 'cubic', exclude_outside: 1, cubic_coeff_a: float(-0.5) }],
  ['Resize', 18, [real(1, 1, 6, 6), null, null, ints(3, 4)], { mode: 'linear', antialias: 1, axes: [2, 3], keep_aspect_ratio_policy: 'not_larger' }],
  ['NonMaxSuppression', 11, [positive(1, 6, 4), real(1, 2, 6), ints(3), floats(0.3), floats(-1)], { center_point_box: 1 }],
  ['QuantizeLinear', 10, [x, scalar('float32', 0.03), scalar('int8', 3)]],
  ['QuantizeLinear', 21, [x, positive(2, 3, 2), whole('uint8', 2, 3, 2)], { axis: 2, block_size: 2 }],
  ['DequantizeLinear', 13, [whole('uint8', 2, 3, 4), positive(3), whole('uint8', 3)]],
  ['DynamicQuantizeLinear', 11, [x], {}, 3],
  ['MatMulInteger', 10, [whole('uint8', 2, 5, 7), whole('int8', 7, 9), scalar('uint8', 3), whole('int8', 9)]],
];

const foreign = ({ dtype, shape, values }) => ({
  type: dtype,
  data: ONNX_DTYPES[dtype].Array.from(values, dtype === 'int64' ? BigInt : Number),
  dims: shape,
  location: 'cpu',
});

/**
 * Each sample is `{ name, opType, model, feeds }`. With `form` 'static' the first operand is an input
 * of known shape; with 'symbolic' every operand is an input, with named sizes; with 'constant' none is.
 */
export function samples(form) {
  return ROWS.map(([opType, opset, operands, attributes = {}, outputCount = 1], row) => {
    const [inputs, weights, feeds] = [[], [], {}];
    const names = operands.map((operand, i) => {
      if (!operand) return '';
      const { dtype, shape, values } = operand;
      const name = `in${i}`;
      if (
        form === 'constant' ||
        (form === 'static' && i > 0) ||
        (opType === 'Dropout' && i === 2)
      ) {
        weights.push(tensor(name, dtype, shape, values));
      } else {
        inputs.push(
          value(name, dtype, form === 'static' ? shape : shape.map((size) => `n${size}`)),
        );
        feeds[name] = foreign(operand);
      }
      return name;
    });
    const outputs = Array.from({ length: outputCount }, (_, i) => `out${i}`);
    const nodes = [node(opType, names, outputs, attributes)];
    const name = `${opType}-${opset}-${form}-${row}`;
    return { name, opType, model: model({ opset, inputs, weights, nodes, outputs }), feeds };
  });
}
