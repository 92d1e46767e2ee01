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
];
