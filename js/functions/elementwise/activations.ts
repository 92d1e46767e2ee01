import { choice, readOptions } from '../../base/arguments.js';
import { UnaryKind } from '../../base/constants.generated.js';
import type { TensorLike } from '../../convert/operands.js';
import type { Floating, Like } from '../../convert/result-types.js';
import { unary } from './kinds.js';

/** `1 / (1 + exp(-x))`. Integers give float32. */
export function sigmoid<X extends TensorLike>(x: X): Floating<X> {
  return unary(UnaryKind.Sigmoid, x);
}

/** `maximum(x, 0)`, keeping the dtype. */
export function relu<X extends TensorLike>(x: X): Like<X> {
  return unary(UnaryKind.Relu, x);
}

/** The options of {@link gelu}. */
export interface GeluOptions {
  /** 'tanh' selects the approximation that GPT-2 uses. Default: 'none', the exact form. */
  approximate?: 'none' | 'tanh';
}

/** `x / 2 * (1 + erf(x / sqrt(2)))`. Integers give float32. */
export function gelu<X extends TensorLike>(x: X, options?: GeluOptions): Floating<X> {
  const { approximate = 'none' } = readOptions(options, ['approximate']);
  const kinds = { none: UnaryKind.Gelu, tanh: UnaryKind.GeluTanh };
  return unary(choice('approximate', approximate, kinds), x);
}
