import { each, float, image, positive, real, x } from './operands.js';

// prettier-ignore
export default [
  ...each('Softmax LogSoftmax', 11, [x]),
  ...each('Softmax LogSoftmax', 13, [x], { axis: 1 }),
  ['LayerNormalization', 17, [x, real(3, 4), real(3, 4)], { axis: 1, epsilon: float(0.01) }, 3],
  ['InstanceNormalization', 7, [image, real(4), real(4)]],
  ['BatchNormalization', 7, [x, real(3, 4), real(3, 4), real(3, 4), positive(3, 4)], { spatial: 0 }],
  ['BatchNormalization', 15, [image, real(4), real(4), real(4), positive(4)], { momentum: float(0.5) }],
];
