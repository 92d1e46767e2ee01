/* eslint-disable prefer-rest-params -- see surplus.ts */
import { asTensor, type TensorLike } from '../../convert/operands.js';
import { apply } from '../../tensor/apply.js';
import { call } from '../../runtime/lifetime.js';
import { refuseSurplus } from '../../runtime/surplus.js';
import type { Tensor } from '../../tensor/tensor.js';

/**
 * The matrix product of the last two axes; the others broadcast. A vector counts as a row on the left
 * and a column on the right, and that axis is dropped from the result. A transposed view needs no copy.
 * float16 accumulates in float32, and integers wrap.
 */
export function matmul(a: TensorLike, b: TensorLike): Tensor {
  return call('matmul', () => {
    refuseSurplus(arguments, 2);
    return apply('MatMul', [asTensor(a), asTensor(b)], []);
  });
}
