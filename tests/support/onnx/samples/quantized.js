import { each, flags, float, image, ints, positive, real, scalar, whole, x } from './operands.js';

const step = (size, zero = 3) => [scalar('float32', size), scalar('uint8', zero)];
/** Bytes, their scale and their zero point. */
const bytes = (...shape) => [whole('uint8', ...shape), ...step(0.37)];
const vendor = (rows) => rows.map(([name, ...rest]) => [`com.microsoft.${name}`, 21, ...rest]);
const blocks = { K: 40, N: 9, block_size: 16 };

// prettier-ignore
export default [
  ['QuantizeLinear', 10, [x, scalar('float32', 0.03), scalar('int8', 3)]],
  ['QuantizeLinear', 21, [x, positive(2, 3, 2), whole('uint8', 2, 3, 2)], { axis: 2, block_size: 2 }],
  ['DequantizeLinear', 13, [whole('uint8', 2, 3, 4), positive(3), whole('uint8', 3)]],
  ['DynamicQuantizeLinear', 11, [x], {}, 3],
  ['MatMulInteger', 10, [whole('uint8', 2, 5, 7), whole('int8', 7, 9), scalar('uint8', 3), whole('int8', 9)]],
  ['ConvInteger', 10, [whole('uint8', 1, 4, 5, 6), whole('uint8', 6, 2, 3, 2), scalar('uint8', 3)], { group: 2, pads: [1, 0, 1, 2] }],
  ['ConvInteger', 10, [whole('uint8', 1, 4, 7), whole('uint8', 4, 1, 3), scalar('uint8', 3), scalar('uint8', 5)], { group: 4 }],
  ['QLinearConv', 10, [...bytes(1, 4, 5, 6), ...bytes(3, 4, 2, 2), ...step(0.9), whole('int32', 3)]],
  ['QLinearMatMul', 10, [...bytes(2, 5, 7), ...bytes(7, 9), ...step(0.9)]],
  ...vendor([
    ['QuantizeLinear', [x, ...step(0.03)]],
    ['DequantizeLinear', bytes(2, 3)],
    ['MatMulNBits', [real(2, 40), whole('uint8', 9, 3, 8), positive(9, 3), whole('uint8', 9, 2), null, real(9)], { ...blocks, bits: 4 }],
    ['MatMulBnb4', [real(2, 40), whole('uint8', 180), positive(23)], { ...blocks, quant_type: 1 }],
    ['GatherBlockQuantized', [whole('uint8', 5, 16), ints(4, 0, -2), positive(5, 2)], { block_size: 16 }],
    ['DynamicQuantizeMatMul', [x, whole('uint8', 4, 9), positive(9), whole('uint8', 9), real(9)]],
    ['MatMulIntegerToFloat', [whole('uint8', 3, 4), whole('uint8', 4, 9), scalar('float32', 0.1), positive(9)]],
    ['QGemm', [...bytes(3, 4), ...bytes(9, 4), whole('int32', 9), ...step(0.9)], { transB: 1 }],
    ['QLinearConv', [...bytes(1, 5, 6, 4), ...bytes(3, 4, 2, 2), ...step(0.9)], { channels_last: 1 }],
    ...each('QLinearAdd QLinearMul', [...bytes(2, 3), ...bytes(3), ...step(0.23)]),
    ['QLinearSigmoid', [...bytes(2, 3), ...step(1 / 256, 0)]],
    ['QLinearSoftmax', [...bytes(2, 3), ...step(1 / 256, 0)], { opset: 13 }],
    ['QLinearLeakyRelu', [...bytes(2, 3), ...step(0.23)], { alpha: float(0.3) }],
    ['QLinearConcat', [...step(0.23), ...bytes(2, 3), ...bytes(2, 4)], { axis: 1 }],
    ['QLinearWhere', [flags(2, 3), ...bytes(2, 3), ...bytes(3), ...step(0.23)]],
    ['QLinearAveragePool', [...bytes(1, 2, 5, 6), ...step(0.23)], { kernel_shape: [3, 3] }],
    ['QLinearGlobalAveragePool', [...bytes(1, 2, 5, 6), ...step(0.23)]],
    ['FusedConv', [image, real(3, 4, 2, 2), real(3), real(1, 3, 4, 5)], { activation: 'Relu' }],
    ['FusedGemm', [real(3, 4), real(4, 9), real(9)], { activation: 'Elu', activation_alpha: float(0.5) }],
    ['FusedMatMul', [x, real(3, 9)], { transA: 1, alpha: float(0.5) }],
  ]),
];
