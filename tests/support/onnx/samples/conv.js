import { each, image, real, x } from './operands.js';

// prettier-ignore
export default [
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
];
