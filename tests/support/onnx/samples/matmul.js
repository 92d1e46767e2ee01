import { float, positive, real, x } from './operands.js';

// prettier-ignore
export default [
  ['MatMul', 13, [x, real(4, 9)]],
  ['MatMul', 13, [real(4), real(2, 4, 3)]],
  ['Gemm', 7, [real(4, 5), real(3, 4), real(3)], { transA: 1, transB: 1, alpha: float(2), beta: float(3) }],
  ['Gemm', 13, [real(1, 4), real(4, 9)]],
  ['Einsum', 12, [x, real(2, 4, 5)], { equation: '...ij, ...jk -> ...ki' }],
  ['Einsum', 12, [real(3, 3), real(3, 4), real(4)], { equation: 'ii,ij,j' }],
  ['Det', 11, [positive(2, 3, 3)]],
];
