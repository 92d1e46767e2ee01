import { tensor } from '../build.js';
import { float, image, ints, real, scalar, x } from './operands.js';

// prettier-ignore
export default [
  ['Constant', 13, [], { value_ints: [1, 2] }],
  ['ConstantOfShape', 21, [ints(2, 3)], { value: { tensor: tensor('', 'int32', [1], [7]) } }],
  ['Shape', 15, [x], { start: -2, end: 9 }],
  ['Range', 11, [scalar('int64', 1), scalar('int64', 9), scalar('int64', 3)]],
  ['Range', 11, [scalar('float32', 1), scalar('float32', -1), scalar('float32', -0.5)]],
  ['Reshape', 13, [x, ints(0, -1, 2)]],
  ['Reshape', 14, [real(0, 3), ints(3, 0)], { allowzero: 1 }],
  ['Transpose', 13, [x], { perm: [2, 0, 1] }],
  ['Expand', 13, [real(3, 1), ints(2, 1, 4)]],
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
];
