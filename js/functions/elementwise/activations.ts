/* eslint-disable prefer-rest-params -- see surplus.ts */
import { oneOf, readOptions } from '../../base/arguments.js';
import type { TensorLike } from '../../convert/operands.js';
import { call } from '../../runtime/lifetime.js';
import { refuseAfterOptions } from '../../runtime/surplus.js';
import type { Tensor } from '../../tensor/tensor.js';
import { unary, UnaryKind } from './kinds.js';

/** `1 / (1 + exp(-x))`. Integers give float32. */
export function sigmoid(x: TensorLike): Tensor {
  return unary('sigmoid', UnaryKind.Sigmoid, x, arguments);
}

/** `maximum(x, 0)`, keeping the dtype. */
export function relu(x: TensorLike): Tensor {
  return unary('relu', UnaryKind.Relu, x, arguments);
}

/** The options of {@link gelu}. */
export interface GeluOptions {
  /** 'tanh' selects the approximation that GPT-2 uses. Default: 'none', the exact form. */
  approximate?: 'none' | 'tanh';
}

/** `x / 2 * (1 + erf(x / sqrt(2)))`. Integers give float32. */
export function gelu(x: TensorLike, options?: GeluOptions): Tensor {
  refuseAfterOptions('gelu', arguments, 2);
  return call('gelu', () => {
    const { approximate = 'none' } = readOptions(options, ['approximate']);
    const isExact = oneOf('approximate', approximate, ['none', 'tanh']) === 0;
    return unary('gelu', isExact ? UnaryKind.Gelu : UnaryKind.GeluTanh, x, []);
  });
}
