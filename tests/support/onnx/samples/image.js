import { float, floats, image, ints, positive, real } from './operands.js';

// prettier-ignore
export default [
  ['Resize', 10, [image, floats(1, 1, 2, 1.5)], { mode: 'linear' }],
  ['Resize', 10, [image, floats(1, 1, 2, 1.5)]],
  ['Resize', 11, [image, floats(), floats(), ints(1, 4, 3, 9)], { nearest_mode: 'ceil', coordinate_transformation_mode: 'align_corners' }],
  ['Resize', 13, [image, floats(0, 0, 0.2, 0.1, 1, 1, 1.2, 0.9), null, ints(1, 4, 4, 4)], { mode: 'linear', coordinate_transformation_mode: 'tf_crop_and_resize', extrapolation_value: float(9) }],
  ['Resize', 13, [image, null, floats(1, 1, 2, 2)], { mode: 'cubic', exclude_outside: 1, cubic_coeff_a: float(-0.5) }],
  ['Resize', 18, [real(1, 1, 6, 6), null, null, ints(3, 4)], { mode: 'linear', antialias: 1, axes: [2, 3], keep_aspect_ratio_policy: 'not_larger' }],
  ['NonMaxSuppression', 11, [positive(1, 6, 4), real(1, 2, 6), ints(3), floats(0.3), floats(-1)], { center_point_box: 1 }],
  ['Upsample', 7, [image], { scales: { floats: [1, 1, 2, 3] } }],
  ['Upsample', 9, [image, floats(1, 1, 2, 1.5)], { mode: 'linear' }],
  ['GridSample', 16, [image, real(1, 3, 2, 2)], { mode: 'bicubic', padding_mode: 'reflection', align_corners: 1 }],
  ['GridSample', 20, [real(1, 2, 3, 3, 3), real(1, 2, 2, 2, 3)], { padding_mode: 'border' }],
  ['AffineGrid', 20, [real(2, 2, 3), ints(2, 1, 3, 4)]],
  ...['avg', 'max'].map((mode) => ['RoiAlign', 16, [image, { ...floats(0.5, 1, 4, 3.5), shape: [1, 4] }, ints(0)], { mode, output_height: 2, output_width: 3 }]),
  ['MaxRoiPool', 7, [image, { ...floats(0, 1, 0, 4, 3), shape: [1, 5] }], { pooled_shape: [2, 2] }],
];
