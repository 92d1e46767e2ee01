import { each, float, image, ints, positive, real, table, x } from './operands.js';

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
  ['LpPool', 18, [image], { kernel_shape: [2, 3], strides: [2, 2], pads: [1, 0, 0, 1], p: 3 }],
  ['GlobalLpPool', 7, [image]],
  ['LRN', 13, [image], { size: 3, alpha: float(0.5) }],
  ['MaxUnpool', 11, [real(1, 2, 2), table([1, 2, 2], [1, 2, 4, 7])], { kernel_shape: [2], strides: [2] }],
  ['Col2Im', 18, [real(2, 8, 6), ints(3, 4), ints(2, 2)], { strides: [2, 1], pads: [1, 0, 0, 0] }],
  ['DeformConv', 19, [real(1, 4, 3, 3), real(2, 2, 2, 2), real(1, 16, 2, 2), real(2), positive(1, 8, 2, 2)], { group: 2, offset_group: 2 }],
];
