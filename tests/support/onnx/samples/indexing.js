import { flags, floats, real, scalar, table, x } from './operands.js';

// prettier-ignore
export default [
  ['Gather', 13, [x, table([2, 2], [0, -1, 2, 1])], { axis: 1 }],
  ['GatherElements', 13, [real(2, 3), table([2, 2], [0, -1, 2, 1])], { axis: 1 }],
  ['GatherND', 13, [x, table([2, 2], [0, -1, 2, 1])], { batch_dims: 1 }],
  ['ScatterElements', 11, [real(2, 3), table([1, 2], [1, -2]), real(1, 2)]],
  ['ScatterElements', 18, [real(2, 3), table([1, 2], [1, 1]), real(1, 2)], { axis: 1, reduction: 'max' }],
  ['ScatterND', 16, [x, table([2, 2], [0, 2, 0, 2]), real(2, 4)], { reduction: 'add' }],
  ['Compress', 11, [x, flags(3)], { axis: -1 }],
  ['Compress', 9, [x, flags(20)]],
  ['Scatter', 9, [real(2, 3), table([1, 2], [1, 0]), real(1, 2)]],
  ['OneHot', 11, [table([2, 2], [0, -1, 7, 1]), scalar('int64', 3), floats(-1, 5)], { axis: 1 }],
];
