/* eslint-disable prefer-rest-params -- see surplus.ts */
import { dtypeCode, dtypeName, integers, readOptions, refuse } from '../../base/arguments.js';
import { cast, fromData } from '../../convert/into-heap.js';
import { asTensor, type IntegersLike, type TensorLike } from '../../convert/operands.js';
import type { DType } from '../../base/dtypes.js';
import { isTracing, sizeNamed } from '../../tensor/open-trace.js';
import { apply } from '../../tensor/apply.js';
import { call } from '../../runtime/lifetime.js';
import { optional } from '../../runtime/message.js';
import { refuseAfterOptions, refuseSurplus } from '../../runtime/surplus.js';
import { Tensor } from '../../tensor/tensor.js';
import { broadcastTo, reshape } from './reshape.js';

/** Options of the functions that make a tensor. */
export interface DTypeOptions {
  /** The type of the elements. */
  dtype?: DType;
}

/** Options of {@link tensor}. */
export interface TensorOptions extends DTypeOptions {
  /** The sizes, which must account for every element; one may be -1. Default: those of the data. */
  shape?: readonly number[];
}

function chosenDType(options: DTypeOptions | undefined): DType | undefined {
  const { dtype } = readOptions(options, ['dtype']);
  return dtype === undefined ? undefined : dtypeName(dtype);
}

/**
 * Copies data into a new tensor: a typed array, nested arrays, a number, bigint or boolean, an
 * `ImageData` (uint8 `[height, width, 4]`), `{ type, data, dims }`, or another tensor.
 *
 * Plain numbers default to float32. With dtype float16 a `Uint16Array` is bits. A ragged array, or a
 * value that an integer dtype cannot hold, is an error.
 */
export function tensor(data: TensorLike, options?: TensorOptions): Tensor {
  refuseAfterOptions('tensor', arguments, 2);
  return call('tensor', () => {
    const given = readOptions(options, ['shape', 'dtype']);
    const dtype = chosenDType({ dtype: given.dtype });
    const { shape } = given;
    if (data instanceof Tensor) {
      return shape === undefined ? cast(data, dtype) : reshape(cast(data, dtype), shape);
    }
    const sizes = shape === undefined ? undefined : integers('shape', shape);
    if (sizes?.includes(-1)) return reshape(fromData(data, { dtype }), sizes);
    return fromData(data, { shape: sizes, dtype });
  });
}

/**
 * A tensor filled with `value`, which broadcasts to `shape`. A plain number gives float32, and loses
 * its fraction in an integer dtype.
 */
export function full(shape: IntegersLike, value: TensorLike, options?: DTypeOptions): Tensor {
  refuseAfterOptions('full', arguments, 3);
  return call('full', () => {
    const dtype = chosenDType(options);
    const fill = value instanceof Tensor ? value : fromData(value, { dtype, truncates: true });
    return cast(broadcastTo(fill, shape), dtype);
  });
}

/** A tensor of zeros, float32 by default. */
export function zeros(shape: IntegersLike, options?: DTypeOptions): Tensor {
  refuseAfterOptions('zeros', arguments, 2);
  return call('zeros', () => full(shape, 0, options));
}

/** A tensor of ones, float32 by default. */
export function ones(shape: IntegersLike, options?: DTypeOptions): Tensor {
  refuseAfterOptions('ones', arguments, 2);
  return call('ones', () => full(shape, 1, options));
}

/** A bound or step of {@link arange}: a number, a tensor with one element, or in a graph a size from `x.shape`. */
export type RangeBound = number | bigint | Tensor;

function rangeBound(value: unknown): Tensor {
  if (typeof value === 'number')
    return asTensor(value, Number.isSafeInteger(value) ? 'int64' : 'float64');
  if (typeof value === 'string' && isTracing()) return sizeNamed(value);
  if (typeof value === 'bigint' || value instanceof Tensor) return asTensor(value);
  return refuse('each of start, stop and step', 'a number', value);
}

function rangeDType(bounds: readonly unknown[]): DType {
  const isWhole = (bound: unknown): boolean =>
    bound instanceof Tensor
      ? bound.dtype.includes('int')
      : typeof bound !== 'number' || Number.isInteger(bound);
  if (!bounds.every(isWhole)) return 'float32';
  return bounds.some((bound) => typeof bound === 'bigint') ? 'int64' : 'int32';
}

/**
 * `start`, `start + step` and so on, up to but without `stop`; `arange(stop)` starts at 0. The options
 * may follow any bound. The default dtype is int32 for whole numbers, int64 for bigints, else float32.
 */
export function arange(
  start: RangeBound,
  stop?: RangeBound | DTypeOptions,
  step?: RangeBound | DTypeOptions,
  options?: DTypeOptions,
): Tensor {
  refuseAfterOptions('arange', arguments, 4);
  return call('arange', () => {
    const given: unknown[] = [start, stop, step, options];
    while (given.length > 1 && given.at(-1) === undefined) given.pop();
    const last = given.at(-1);
    const hasOptions =
      given.length === 4 || (typeof last === 'object' && !(last instanceof Tensor));
    const chosen = hasOptions ? chosenDType(given.pop() as DTypeOptions) : undefined;
    const [first, second, by = 1] = given;
    const bounds = second === undefined ? [0, first, by] : [first, second, by];
    const inputs = bounds.map(rangeBound);
    return apply('Range', inputs, [optional(dtypeCode(chosen ?? rangeDType(bounds)))]);
  });
}

/** A new contiguous tensor with the same elements. */
export function copy(x: TensorLike): Tensor {
  return call('copy', () => {
    refuseSurplus(arguments, 1);
    return cast(asTensor(x));
  });
}

/**
 * A new contiguous tensor of another dtype. Floats become integers by truncating and saturating, with
 * NaN as 0; integers wrap.
 */
export function astype(x: TensorLike, dtype: DType): Tensor {
  return call('astype', () => {
    refuseSurplus(arguments, 2);
    return cast(asTensor(x), dtypeName(dtype));
  });
}
