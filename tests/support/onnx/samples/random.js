import { each, float, real, x } from './operands.js';

// prettier-ignore
export default [
  ...each('RandomUniform RandomNormal', 7, [], { shape: [2, 3], seed: float(1) }),
  ...each('RandomUniformLike RandomNormalLike Bernoulli', 15, [x], { seed: float(2), dtype: 11 }),
  ['Multinomial', 7, [real(2, 5)], { sample_size: 3, seed: float(3) }],
];
