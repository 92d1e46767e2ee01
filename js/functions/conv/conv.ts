// Tensors here are [batch, channels, spatial...], with one to three spatial axes.

import { boolean, choice, integer, integers, readOptions } from '../../base/arguments.js';
import { AutoPad, AveragePoolDivisor } from '../../base/constants.generated.js';
import { showList, TensorError } from '../../base/errors.js';
import { promoted } from '../../convert/into-heap.js';
import { asTensor, asTensors, type TensorLike } from '../../convert/operands.js';
import type { Floating, Like, Promoted } from '../../convert/result-types.js';
import * as ops from '../../runtime/operators.generated.js';
import { apply } from '../../tensor/apply.js';
import type { Tensor } from '../../tensor/tensor.js';
import { asFloats, withDType } from '../core/operands.js';

/** One number for every spatial axis, or one for each. */
export type PerAxis = number | readonly number[];

/** The options of every sliding window. */
export interface WindowOptions {
  /** The step between windows. Default: 1, but for a pool its size. */
  stride?: PerAxis;
  /**
   * Added at both ends of each axis; a list twice as long gives all the starts, then all the ends. 'same' gives
   * `ceil(size / stride)` positions. Default: 0, or 'valid'.
   */
  padding?: PerAxis | 'same' | 'valid';
}

/** The options of {@link conv}. */
export interface ConvOptions extends WindowOptions {
  /** One number for each filter. */
  bias?: TensorLike;
  /** The step between the taps of the kernel. Default: 1. */
  dilation?: PerAxis;
  /** The channels and the filters are each divided into this many groups. Default: 1. */
  groups?: number;
}

/** The options of {@link convTranspose}. */
export interface ConvTransposeOptions extends ConvOptions {
  /** Added to the end of each axis of the result. Default: 0. */
  outputPadding?: PerAxis;
}

/** The options of {@link maxPool}. */
export interface PoolOptions extends WindowOptions {
  /** Whether a last window counts if it overhangs the end. Default: false. */
  ceilMode?: boolean;
}

/** The options of {@link averagePool}. */
export interface AveragePoolOptions extends PoolOptions {
  /** Whether the padding counts, as zeros. Default: false. */
  countIncludePad?: boolean;
}

const CONV_OPTIONS = ['bias', 'stride', 'padding', 'dilation', 'groups'] as const;
const POOL_OPTIONS = ['stride', 'padding', 'ceilMode'] as const;

function perAxis(role: string, value: unknown, x: Tensor): number[] {
  if (x.ndim < 3) {
    throw new TensorError(
      'shape',
      `shape ${showList(x.shape)} is not [batch, channels, spatial...]`,
    );
  }
  const list = integers(role, value);
  return typeof value === 'object' ? list : Array<number>(x.ndim - 2).fill(list[0]);
}

function windowOf(
  x: Tensor,
  { stride = 1, padding = 0, dilation = 1 }: ConvOptions,
): ops.SlidingWindow {
  const steps = {
    strides: perAxis('stride', stride, x),
    dilations: perAxis('dilation', dilation, x),
  };
  if (typeof padding === 'string') {
    return {
      ...steps,
      autoPad: choice('padding', padding, { same: AutoPad.SameUpper, valid: AutoPad.NotSet }),
    };
  }
  const pads = perAxis('padding', padding, x);
  return { ...steps, pads: pads.length === x.ndim - 2 ? [...pads, ...pads] : pads };
}

/** The image, the weights and any bias, in one float dtype. */
function convOperands(x: unknown, weights: unknown, bias: unknown): Tensor[] {
  const operands = asTensors(bias === undefined ? [x, weights] : [x, weights, bias]);
  const common = promoted(operands.map(({ dtype }) => dtype));
  return operands.map((each) => withDType(each, common.startsWith('float') ? common : 'float32'));
}

/**
 * The convolution of networks, which does not flip its kernel. `x` is `[batch, channels, ...]` with one to three
 * spatial axes, and `weights` `[filters, channels / groups, ...]`. Integers give float32.
 */
export function conv<X extends TensorLike, Y extends TensorLike>(
  x: X,
  weights: Y,
  options?: ConvOptions,
): Floating<Promoted<X, Y>> {
  const { bias, groups = 1, ...window } = readOptions(options, CONV_OPTIONS);
  const inputs = convOperands(x, weights, bias);
  return apply(
    ops.Conv({ window: windowOf(inputs[0], window), groups: integer('groups', groups) }),
    inputs,
  );
}

/** The transpose of `conv`, which enlarges. `weights` is `[channels, filters / groups, ...]`; `padding` trims the result. */
export function convTranspose<X extends TensorLike, Y extends TensorLike>(
  x: X,
  weights: Y,
  options?: ConvTransposeOptions,
): Floating<Promoted<X, Y>> {
  const {
    bias,
    groups = 1,
    outputPadding = 0,
    ...window
  } = readOptions(options, [...CONV_OPTIONS, 'outputPadding']);
  const inputs = convOperands(x, weights, bias);
  const op = ops.ConvTranspose({
    window: windowOf(inputs[0], window),
    groups: integer('groups', groups),
    outputPadding: perAxis('outputPadding', outputPadding, inputs[0]),
  });
  return apply(op, inputs);
}

function poolWindow(
  x: Tensor,
  size: PerAxis,
  { stride, padding, ceilMode = false }: PoolOptions,
): ops.SlidingWindow {
  const kernelShape = perAxis('size', size, x);
  const window = windowOf(x, { stride: stride ?? kernelShape, padding });
  return { ...window, kernelShape, ceilMode: boolean('ceilMode', ceilMode) };
}

/** The largest element under each window, or NaN if there is one. `x` is as for `conv`. */
export function maxPool<X extends TensorLike>(x: X, size: PerAxis, options?: PoolOptions): Like<X> {
  const known = readOptions(options, POOL_OPTIONS);
  const image = asTensor(x);
  return apply(ops.MaxPool({ window: poolWindow(image, size, known) }), [image]);
}

/** The mean under each window. `x` is as for `conv`. Integers give float32. */
export function averagePool<X extends TensorLike>(
  x: X,
  size: PerAxis,
  options?: AveragePoolOptions,
): Floating<X> {
  const { countIncludePad = false, ...known } = readOptions(options, [
    ...POOL_OPTIONS,
    'countIncludePad',
  ]);
  const divisor = boolean('countIncludePad', countIncludePad)
    ? AveragePoolDivisor.PaddedImage
    : AveragePoolDivisor.Image;
  const image = asFloats(x);
  return apply(ops.AveragePool({ window: poolWindow(image, size, known), divisor }), [image]);
}
