import { each, flags, float, floats, positive, real, scalar, whole, x } from './operands.js';

// prettier-ignore
export default [
  ...each('Identity Neg Abs Sign Exp Sin Cos Erf Tanh Floor Ceil Round IsNaN Relu Sigmoid HardSwish Softplus Shape Size NonZero Transpose Flatten Squeeze', 21, [x]),
  ...each('Sqrt Reciprocal Log', 13, [positive(2, 9)]),
  ...each('Add Sub Mul Div Pow Equal Less LessOrEqual Greater GreaterOrEqual PRelu', 19, [positive(2, 3, 4), real(3, 1)]),
  ...each('Add Mul Div Mod Max Equal', 14, [whole('int32', 2, 9), whole('int32', 9)]),
  ...each('Sub Div Pow Min Less', 14, [whole('int64', 5), scalar('int64', 2)]),
  ...each('Min Max Sum Mean', 13, [x, real(4), real(3, 1)]),
  ...each('And Or Xor', 7, [flags(2, 9), flags(9)]),
  ['Not', 7, [flags(19)]],
  ['Mod', 13, [x, positive(4)], { fmod: 1 }],
  ['IsInf', 20, [floats(1, Infinity, -Infinity)], { detect_negative: 0 }],
  ['Clip', 7, [x], { min: float(-1) }],
  ['Clip', 13, [x, null, scalar('float32', 1)]],
  ['LeakyRelu', 16, [x], { alpha: float(0.3) }],
  ['HardSigmoid', 7, [x], { alpha: float(0.4), beta: float(0.3) }],
  ['Gelu', 20, [x], { approximate: 'tanh' }],
  ['Where', 16, [flags(3, 1), x, real(4)]],
  ['Cast', 21, [x], { to: 6 }],
  ['Cast', 9, [whole('uint8', 19)], { to: 11 }],
  ['CastLike', 19, [x, flags(1)]],
];
