import { positive, scalar, whole, x } from './operands.js';

// prettier-ignore
export default [
  ['QuantizeLinear', 10, [x, scalar('float32', 0.03), scalar('int8', 3)]],
  ['QuantizeLinear', 21, [x, positive(2, 3, 2), whole('uint8', 2, 3, 2)], { axis: 2, block_size: 2 }],
  ['DequantizeLinear', 13, [whole('uint8', 2, 3, 4), positive(3), whole('uint8', 3)]],
  ['DynamicQuantizeLinear', 11, [x], {}, 3],
  ['MatMulInteger', 10, [whole('uint8', 2, 5, 7), whole('int8', 7, 9), scalar('uint8', 3), whole('int8', 9)]],
];
