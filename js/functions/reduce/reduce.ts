/* eslint-disable prefer-rest-params -- see surplus.ts */
import { boolean, dtypeCode, integer, oneOf, readOptions } from '../../base/arguments.js';
import {
  asIntegers,
  asTensor,
  type IntegersLike,
  type TensorLike,
} from '../../convert/operands.js';
import { reduceLikeNumpy, Reduction, type AxisOptions } from './reduction.js';
import { apply } from '../../tensor/apply.js';
import { call } from '../../runtime/lifetime.js';
import { optional } from '../../runtime/message.js';
import { refuseAfterOptions } from '../../runtime/surplus.js';
import type { Tensor } from '../../tensor/tensor.js';

export type { AxisOptions };

/** The first members of `Reduction`. */
const REDUCE_OPS: readonly ReduceOp[] = ['sum', 'mean', 'prod', 'max', 'min'];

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
export function reduce(x: TensorLike, op: ReduceOp, options?: ReduceOptions): Tensor {
  refuseAfterOptions('reduce', arguments, 3);
  return call('reduce', () => {
    const { axes, keepdims = false } = readOptions(options, ['axes', 'keepdims']);
    const attributes = [
      oneOf('op', op, REDUCE_OPS),
      boolean('keepdims', keepdims),
      false,
      false,
      0,
    ];
    const data = asTensor(x);
    return apply(
      'Reduce',
      axes === undefined ? [data] : [data, asIntegers('axes', axes)],
      attributes,
    );
  });
}

function along(name: string, reduction: Reduction, x: TensorLike, options?: AxisOptions): Tensor {
  return call(name, () =>
    reduceLikeNumpy(reduction, x, readOptions(options, ['axis', 'keepdims'])),
  );
}

/** The sum, accurate along every axis. Integers and bools widen to 64 bits. */
export function sum(x: TensorLike, options?: AxisOptions): Tensor {
  refuseAfterOptions('sum', arguments, 2);
  return along('sum', Reduction.Sum, x, options);
}

/** The arithmetic mean: float32 for integers and bools, and NaN over an empty axis. */
export function mean(x: TensorLike, options?: AxisOptions): Tensor {
  refuseAfterOptions('mean', arguments, 2);
  return along('mean', Reduction.Mean, x, options);
}

/** The product. Integers and bools widen to 64 bits. */
export function prod(x: TensorLike, options?: AxisOptions): Tensor {
  refuseAfterOptions('prod', arguments, 2);
  return along('prod', Reduction.Prod, x, options);
}

/** The largest element, or NaN if there is one. An empty axis gives the dtype's lowest value. */
export function max(x: TensorLike, options?: AxisOptions): Tensor {
  refuseAfterOptions('max', arguments, 2);
  return along('max', Reduction.Max, x, options);
}

/** The smallest element, or NaN if there is one. An empty axis gives the dtype's highest value. */
export function min(x: TensorLike, options?: AxisOptions): Tensor {
  refuseAfterOptions('min', arguments, 2);
  return along('min', Reduction.Min, x, options);
}

/** Whether any element is not zero. */
export function any(x: TensorLike, options?: AxisOptions): Tensor {
  refuseAfterOptions('any', arguments, 2);
  return along('any', Reduction.Any, x, options);
}

/** Whether no element is zero. */
export function all(x: TensorLike, options?: AxisOptions): Tensor {
  refuseAfterOptions('all', arguments, 2);
  return along('all', Reduction.All, x, options);
}

function locate(name: 'argmax' | 'argmin', x: TensorLike, options?: ArgOptions): Tensor {
  return call(name, () => {
    const { axis = null, keepdims = false } = readOptions(options, ['axis', 'keepdims']);
    const given = optional(axis === null ? undefined : integer('axis', axis));
    const attributes = [
      name === 'argmax',
      given,
      boolean('keepdims', keepdims),
      false,
      dtypeCode('int32'),
    ];
    return apply('ArgReduce', [asTensor(x)], attributes);
  });
}

/** The int32 position of the first largest element, or of the first NaN. An empty axis is an error. */
export function argmax(x: TensorLike, options?: ArgOptions): Tensor {
  refuseAfterOptions('argmax', arguments, 2);
  return locate('argmax', x, options);
}

/** The int32 position of the first smallest element, or of the first NaN. An empty axis is an error. */
export function argmin(x: TensorLike, options?: ArgOptions): Tensor {
  refuseAfterOptions('argmin', arguments, 2);
  return locate('argmin', x, options);
}
