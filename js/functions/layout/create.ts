import { dtypeName, readOptions, refuse } from '../../base/arguments.js';
import type { DType } from '../../base/dtypes.js';
import { cast, fromData } from '../../convert/into-heap.js';
import { asTensor, type IntegersLike, type TensorLike } from '../../convert/operands.js';
import type { DTypeOf } from '../../convert/result-types.js';
import * as ops from '../../runtime/operators.generated.js';
import { apply } from '../../tensor/apply.js';
import { isTracing, sizeNamed } from '../../tensor/open-trace.js';
import { Tensor } from '../../tensor/tensor.js';
import { sizesOf } from '../core/operands.js';
import type { DTypeOptions } from '../core/tensor.js';
import { broadcastTo } from './reshape.js';

function chosenDType(options: DTypeOptions | undefined): DType | undefined {
  const { dtype } = readOptions(options, ['dtype']);
  return dtype === undefined ? undefined : dtypeName(dtype);
}

/**
 * A tensor filled with `value`, which broadcasts to `shape`. A plain number gives float32, and loses
 * its fraction in an integer dtype.
 */
export function full<Y extends TensorLike, D extends DType = DTypeOf<Y>>(
  shape: IntegersLike,
  value: Y,
  options?: DTypeOptions<D>,
): Tensor<D> {
  const dtype = chosenDType(options);
  const fill = value instanceof Tensor ? value : fromData(value, { dtype, truncates: true });
  return cast(broadcastTo(fill, shape), dtype);
}

/** A tensor of zeros, float32 by default. */
export function zeros<D extends DType = 'float32'>(
  shape: IntegersLike,
  options?: DTypeOptions<D>,
): Tensor<D> {
  return full(shape, 0, options);
}

/** A tensor of ones, float32 by default. */
export function ones<D extends DType = 'float32'>(
  shape: IntegersLike,
  options?: DTypeOptions<D>,
): Tensor<D> {
  return full(shape, 1, options);
}

/** A bound or step of {@link arange}: a number, a tensor with one element, or in a graph a size from `x.shape`. */
export type RangeBound = number | bigint | Tensor;

/** The dtypes that {@link arange} may choose for such bounds. */
export type RangeDType<B> = B extends number
  ? 'int32' | (`${B}` extends `${bigint}` ? never : 'float32')
  : B extends bigint
    ? 'int64'
    : DType;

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
export function arange<
  A extends RangeBound,
  B extends RangeBound = A,
  C extends RangeBound = A,
  D extends DType = RangeDType<A | B | C>,
>(
  start: A,
  stop?: B | DTypeOptions<D>,
  step?: C | DTypeOptions<D>,
  options?: DTypeOptions<D>,
): Tensor<D> {
  const given: unknown[] = [start, stop, step, options];
  while (given.length > 1 && given.at(-1) === undefined) given.pop();
  const last = given.at(-1);
  const hasOptions = given.length === 4 || (typeof last === 'object' && !(last instanceof Tensor));
  const chosen = hasOptions ? chosenDType(given.pop() as DTypeOptions) : undefined;
  const [first, second, by = 1] = given;
  const bounds = second === undefined ? [0, first, by] : [first, second, by];
  const inputs = bounds.map(rangeBound);
  return apply(ops.Range({ dtype: chosen ?? rangeDType(bounds) }), inputs);
}

/** A tensor of the shape and, by default, the dtype of `x`, filled with `value`. */
export function fullLike<X extends TensorLike, D extends DType = DTypeOf<X>>(
  x: X,
  value: TensorLike,
  options?: DTypeOptions<D>,
): Tensor<D> {
  const like = asTensor(x);
  return full(sizesOf(like), value, { dtype: chosenDType(options) ?? like.dtype });
}

/** Zeros of the shape and, by default, the dtype of `x`. */
export function zerosLike<X extends TensorLike, D extends DType = DTypeOf<X>>(
  x: X,
  options?: DTypeOptions<D>,
): Tensor<D> {
  return fullLike(x, 0, options);
}

/** Ones of the shape and, by default, the dtype of `x`. */
export function onesLike<X extends TensorLike, D extends DType = DTypeOf<X>>(
  x: X,
  options?: DTypeOptions<D>,
): Tensor<D> {
  return fullLike(x, 1, options);
}
