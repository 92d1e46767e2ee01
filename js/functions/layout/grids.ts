import { boolean, choice, count, dtypeName, number, readOptions } from '../../base/arguments.js';
import type { DType } from '../../base/dtypes.js';
import { showList, tagOf, TensorError } from '../../base/errors.js';
import { asTensor, flattened, type TensorLike } from '../../convert/operands.js';
import type { Like } from '../../convert/result-types.js';
import type { Tensor } from '../../tensor/tensor.js';
import { sizeAlong } from '../core/operands.js';
import { astype, copy, type DTypeOptions } from '../core/tensor.js';
import { add, floor, multiply } from '../elementwise/arithmetic.js';
import { equal } from '../elementwise/logic.js';
import { where } from '../elementwise/select.js';
import { tril, triu } from './arrange.js';
import { arange, ones } from './create.js';
import { broadcastTo, reshape } from './reshape.js';

/** The options of {@link linspace}. */
export interface LinspaceOptions<D extends DType = DType> extends DTypeOptions<D> {
  /** Whether `stop` is the last value. Default: true. */
  endpoint?: boolean;
}

/** `num` evenly spaced values from `start` to `stop`, float32 by default. Integers are rounded down. */
export function linspace<D extends DType = 'float32'>(
  start: number,
  stop: number,
  num: number,
  options?: LinspaceOptions<D>,
): Tensor<D> {
  const { endpoint = true, dtype = 'float32' } = readOptions(options, ['endpoint', 'dtype']);
  const span = number('stop', stop) - number('start', start);
  const steps = count('num', num) - Number(boolean('endpoint', endpoint));
  const positions = arange(num, { dtype: 'float64' });
  const values = add(multiply(positions, steps > 0 ? span / steps : 0), start);
  const exact = steps > 0 ? where(equal(positions, steps), stop, values) : values;
  return astype(dtypeName(dtype).includes('int') ? floor(exact) : exact, dtype as D);
}

/** The options of {@link eye}. */
export interface EyeOptions<D extends DType = DType> extends DTypeOptions<D> {
  /** The diagonal of ones: 0 is the main one, and positive ones lie above it. Default: 0. */
  k?: number;
}

/** A matrix with ones on a diagonal, float32 by default. Without `columns` it is square, and the options may come second. */
export function eye<D extends DType = 'float32'>(
  rows: number,
  columns?: number | EyeOptions<D>,
  options?: EyeOptions<D>,
): Tensor<D> {
  const hasColumns = typeof columns !== 'object' || options !== undefined;
  const given = (hasColumns ? options : columns) as EyeOptions;
  const { k = 0, dtype = 'float32' } = readOptions(given, ['k', 'dtype']);
  const shape = [rows, hasColumns ? (columns ?? rows) : rows] as number[];
  return tril(triu(broadcastTo(ones([], { dtype }), shape), { k }), { k });
}

/** The options of {@link meshgrid}. */
export interface MeshgridOptions {
  /** With 'xy' the first vector runs along the second axis, as in an image; with 'ij', along the first. Default: 'xy'. */
  indexing?: 'xy' | 'ij';
}

/** For each vector, a copy that repeats it over the grid of them all. `{ indexing: 'ij' }` may follow the last. */
export function meshgrid<List extends TensorLike[]>(
  ...vectors: List | [...List, MeshgridOptions]
): Like<List[number]>[] {
  const given: unknown[] = [...vectors];
  const last = given.at(-1);
  const hasOptions = tagOf(last) === 'Object' && !('data' in (last as object));
  const { indexing = 'xy' } = readOptions(hasOptions ? (given.pop() as MeshgridOptions) : {}, [
    'indexing',
  ]);
  const swaps = choice('indexing', indexing, { xy: given.length > 1, ij: false });
  const axisOf = (i: number): number => (swaps && i < 2 ? 1 - i : i);
  const lines = given.map((each) => asTensor(each));
  const other = lines.find(({ ndim }) => ndim > 1);
  if (other)
    throw new TensorError(
      'shape',
      `each argument must be a vector, not of shape ${showList(other.shape)}`,
    );
  const sizes = lines.map((_, axis) => sizeAlong(flattened(lines[axisOf(axis)]), 0));
  return lines.map((line, i) => {
    const along = reshape(
      line,
      sizes.map((size, axis) => (axis === axisOf(i) ? size : 1)),
    );
    return copy(broadcastTo(along, sizes));
  });
}
