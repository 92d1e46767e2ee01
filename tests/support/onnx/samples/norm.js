import { each, float, image, ints, positive, real, table, x } from './operands.js';

// prettier-ignore
export default [
  ...each('Softmax LogSoftmax', 11, [x]),
  ...each('Softmax LogSoftmax', 13, [x], { axis: 1 }),
  ['LayerNormalization', 17, [x, real(3, 4), real(3, 4)], { axis: 1, epsilon: float(0.01) }, 3],
  ['InstanceNormalization', 7, [image, real(4), real(4)]],
  ['BatchNormalization', 7, [x, real(3, 4), real(3, 4), real(3, 4), positive(3, 4)], { spatial: 0 }],
  ['BatchNormalization', 15, [image, real(4), real(4), real(4), positive(4)], { momentum: float(0.5) }],
  ['GroupNormalization', 21, [image, real(4), real(4)], { num_groups: 2 }],
  ...[1, 2].map((p) => ['LpNormalization', 7, [x], { p, axis: 1 }]),
  ['MeanVarianceNormalization', 13, [image]],
  ['NegativeLogLikelihoodLoss', 13, [real(4, 3), ints(0, 2, 9, 1), positive(3)], { ignore_index: 9 }],
  ['SoftmaxCrossEntropyLoss', 13, [real(2, 3, 2), table([2, 2], [0, 2, 1, 1])], { reduction: 'none' }, 2],
];
