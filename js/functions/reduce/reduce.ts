import { boolean, choice, integer, readOptions } from '../../base/arguments.js';
import { Reduction } from '../../base/constants.generated.js';
import {
  asIntegers,
  asTensor,
  type Axes,
  type IntegersLike,
  type TensorLike,
} from '../../convert/operands.js';
import type { Floating, Like, Total } from '../../convert/result-types.js';
import * as ops from '../../runtime/operators.generated.js';
import { apply } from '../../tensor/apply.js';
import type { Tensor } from '../../tensor/tensor.js';
import { reduceLikeNumpy, type AxisOptions } from './reduction.js';

export type { AxisOptions } from './reduction.js';

const REDUCE_OPS: Record<ReduceOp, Reduction> = {
  sum: Reduction.Sum,
  mean: Reduction.Mean,
  prod: Reduction.Prod,
  max: Reduction.Max,
  min: Reduction.Min,
};

/** What `reduce` can compute. */
export type ReduceOp = 'sum' | 'mean' | 'prod' | 'max' | 'min';

/** Options of `reduce`. */
export interface ReduceOptions {
  /** Negative axes count from the end, and a repeat counts once. Omitted or empty: all. */
  axes?: IntegersLike;
  /** Keeps each reduced axis, with size 1. Default: false. */
  keepdims?: boolean;
}

/** Options of `argmax` and `argmin`. */
export interface ArgOptions {
  /** Default: positions count through all the elements, in row-major order. */
  axis?: number | null;
  /** Keeps each reduced axis, with size 1. Default: false. */
  keepdims?: boolean;
}

/**
 * The reduction of inference frameworks, whose result keeps the dtype of `x`. Integer sums and
 * products wrap; an integer mean truncates towards zero; bool takes only 'max' and 'min'.
 */
export function reduce<X extends TensorLike>(x: X, op: ReduceOp, options?: ReduceOptions): Like<X> {
  const { axes, keepdims = false } = readOptions(options, ['axes', 'keepdims']);
  const reduction = choice('op', op, REDUCE_OPS);
  const operator = ops.Reduce({ reduction, keepDims: boolean('keepdims', keepdims) });
  const data = asTensor(x);
  return apply(operator, axes === undefined ? [data] : [data, asIntegers('axes', axes)]);
}

function along(reduction: Reduction, x: TensorLike, options?: AxisOptions | Axes): Tensor {
  return reduceLikeNumpy(reduction, x, readOptions(options, ['axis', 'keepdims'], 'axis'));
}

/** The sum, accurate along every axis. Integers and bools widen to 64 bits. */
export function sum<X extends TensorLike>(x: X, options?: AxisOptions | Axes): Total<X> {
  return along(Reduction.Sum, x, options);
}

/** The arithmetic mean: float32 for integers and bools, and NaN over an empty axis. */
export function mean<X extends TensorLike>(x: X, options?: AxisOptions | Axes): Floating<X> {
  return along(Reduction.Mean, x, options);
}

/** The product. Integers and bools widen to 64 bits. */
export function prod<X extends TensorLike>(x: X, options?: AxisOptions | Axes): Total<X> {
  return along(Reduction.Prod, x, options);
}

/** The largest element, or NaN if there is one. An empty axis gives the dtype's lowest value. */
export function max<X extends TensorLike>(x: X, options?: AxisOptions | Axes): Like<X> {
  return along(Reduction.Max, x, options);
}

/** The smallest element, or NaN if there is one. An empty axis gives the dtype's highest value. */
export function min<X extends TensorLike>(x: X, options?: AxisOptions | Axes): Like<X> {
  return along(Reduction.Min, x, options);
}

/** Whether any element is not zero. */
export function any(x: TensorLike, options?: AxisOptions | Axes): Tensor<'bool'> {
  return along(Reduction.Any, x, options);
}

/** Whether no element is zero. */
export function all(x: TensorLike, options?: AxisOptions | Axes): Tensor<'bool'> {
  return along(Reduction.All, x, options);
}

function positionOf(largest: boolean, x: TensorLike, options?: ArgOptions | number | null): Tensor {
  const { axis = null, keepdims = false } = readOptions(options, ['axis', 'keepdims'], 'axis');
  const op = ops.ArgReduce({
    largest,
    axis: axis === null ? undefined : integer('axis', axis),
    keepDims: boolean('keepdims', keepdims),
    positions: 'int32',
  });
  return apply(op, [asTensor(x)]);
}

/** The int32 position of the first largest element, or of the first NaN. An empty axis is an error. */
export function argmax(x: TensorLike, options?: ArgOptions | number | null): Tensor<'int32'> {
  return positionOf(true, x, options);
}

/** The int32 position of the first smallest element, or of the first NaN. An empty axis is an error. */
export function argmin(x: TensorLike, options?: ArgOptions | number | null): Tensor<'int32'> {
  return positionOf(false, x, options);
}
