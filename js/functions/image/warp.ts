import {
  boolean,
  choice,
  count,
  listOf,
  number,
  readOptions,
  refuse,
} from '../../base/arguments.js';
import {
  GridSamplingMode,
  GridSamplingPadding,
  GridSamplingSpan,
} from '../../base/constants.generated.js';
import { itemSize } from '../../base/dtypes.js';
import { showList, TensorError } from '../../base/errors.js';
import { cast } from '../../convert/into-heap.js';
import { asIntegers, asTensor, type TensorLike } from '../../convert/operands.js';
import type { Like } from '../../convert/result-types.js';
import * as ops from '../../runtime/operators.generated.js';
import { apply } from '../../tensor/apply.js';
import { isTracing } from '../../tensor/open-trace.js';
import type { Tensor } from '../../tensor/tensor.js';
import { sizeAlong, sizesOf, withDType } from '../core/operands.js';
import { item } from '../core/read.js';
import { astype } from '../core/tensor.js';
import {
  abs,
  add,
  clip,
  divide,
  maximum,
  multiply,
  negative,
  round,
  subtract,
} from '../elementwise/arithmetic.js';
import { equal, greater, less } from '../elementwise/logic.js';
import { where } from '../elementwise/select.js';
import { at } from '../indexing/at.js';
import { expandDims, squeeze, stack } from '../layout/arrange.js';
import { arange, onesLike } from '../layout/create.js';
import { broadcastTo, reshape, transpose } from '../layout/reshape.js';
import { unstack } from '../layout/shift.js';
import { all, any, max, min } from '../reduce/reduce.js';
import { heightAxisOf, type ImageLayout } from './layout.js';

/** The options of {@link warpAffine}. */
export interface WarpOptions {
  /** Default: 'bilinear'. */
  mode?: 'nearest' | 'bilinear' | 'bicubic';
  /** As for `resize`. */
  layout?: ImageLayout;
  /** Whether the matrix takes points of the result to points of the image. Default: false. */
  inverse?: boolean;
  /** What lies outside the image: a value for every channel, or 'edge' for the nearest pixel. Default: 0. */
  fill?: number | 'edge';
}

const MODES = {
  nearest: GridSamplingMode.Nearest,
  bilinear: GridSamplingMode.Linear,
  bicubic: GridSamplingMode.Cubic,
};

/** How far from a point the widest filter reads. */
const REACH = 3;

/** The inverse of each of `[n, 2, 3]`. */
function inverted(matrices: Tensor): Tensor {
  const [a, b, c, d, e, f] = unstack(reshape(matrices, [-1, 6]), 1);
  const cross = (p: Tensor, q: Tensor, r: Tensor, s: Tensor): Tensor =>
    subtract(multiply(p, q), multiply(r, s));
  const determinants = cross(a, e, b, d);
  if (!isTracing() && item(any(equal(determinants, 0)))) {
    throw new TensorError('value', 'the matrix has no inverse');
  }
  const entries = [e, negative(b), cross(b, f, e, c), negative(d), a, cross(d, c, a, f)];
  return reshape(divide(stack(entries, 1), expandDims(determinants, 1)), [-1, 2, 3]);
}

/** For each pixel of each result, the row and the column to read: `[n, 2, height, width]`. */
function sourcePoints(matrices: Tensor, [height, width]: number[]): Tensor {
  const [perColumn, perRow, origin] = unstack(at(matrices, ':, ::-1, None, None'), -1);
  const rows = add(multiply(perRow, expandDims(arange(height), 1)), origin);
  return add(rows, multiply(perColumn, arange(width)));
}

/** The part of `[N, C, height, width]` that the points can reach, and the points within it. */
function reached(images: Tensor, points: Tensor): [Tensor, Tensor] {
  const last = maximum(subtract(sizesOf(images, 2), 1), 0);
  const bound = (extreme: Tensor, margin: number): Tensor =>
    clip(astype(add(extreme, margin), 'int64'), 0, last);
  const starts = bound(min(points, [0, 2, 3]), -REACH);
  const stops = add(bound(max(points, [0, 2, 3]), REACH), 1);
  const part = apply(ops.Slice(), [images, starts, stops, asIntegers('axes', [2, 3])]);
  return [part, subtract(points, reshape(starts, [2, 1, 1]))];
}

/**
 * OpenCV's `warpAffine`, to `size`: `[height, width]`. The `[2, 3]` matrix takes a point `(x, y, 1)` of the image to
 * one of the result. `[n, 2, 3]` gives a batch: `n` crops of one image, or one of each of `n`. The dtype stays;
 * integers are rounded.
 */
export function warpAffine<X extends TensorLike>(
  image: X,
  matrix: TensorLike,
  size: readonly number[],
  options?: WarpOptions,
): Like<X> {
  const {
    mode = 'bilinear',
    layout,
    inverse = false,
    fill = 0,
  } = readOptions(options, ['mode', 'layout', 'inverse', 'fill']);
  const outside = fill === 'edge' ? 0 : number('fill', fill);
  const frame = listOf('size', size, (length) => count('each entry of size', length));
  if (frame.length !== 2) refuse('size', 'a height and a width', size, 'shape');
  const x = asTensor(image);
  const given = withDType(asTensor(matrix, 'float64'), 'float64');
  if (x.ndim < 2 || x.ndim > 4 || given.ndim > 3 || String(given.shape.slice(-2)) !== '2,3') {
    const found = `shapes ${showList(x.shape)} and ${showList(given.shape)}`;
    throw new TensorError(
      'shape',
      `it takes an image or a batch, and [2, 3] or [n, 2, 3], not ${found}`,
    );
  }
  if (!isTracing() && !item(all(less(abs(given), Infinity))))
    refuse('the matrix', 'finite', matrix);
  const channelsLast = heightAxisOf(x, layout) === -3;
  const batch = expandDims(x, [0, 1].slice(0, 4 - x.ndim));
  const matrices = reshape(given, [-1, 2, 3]);

  const floats = itemSize(x.dtype) < 4 || x.dtype === 'float32' ? 'float32' : 'float64';
  const exact = sourcePoints(boolean('inverse', inverse) ? matrices : inverted(matrices), frame);
  const [part, points] = reached(channelsLast ? transpose(batch, [0, 3, 1, 2]) : batch, exact);
  const grid = transpose(withDType(points, floats), [0, 2, 3, 1]);
  const op = ops.GridSample({
    mode: choice('mode', mode, MODES),
    padding: fill === 'edge' ? GridSamplingPadding.Border : GridSamplingPadding.Zeros,
    span: GridSamplingSpan.Pixels,
  });
  const sample = (source: Tensor): Tensor => {
    if (batch.shape[0] !== 1)
      return apply(op, [source, broadcastTo(grid, [sizeAlong(batch, 0), ...frame, 2])]);
    return transpose(at(apply(op, [source, expandDims(grid, 0)]), 0), [1, 0, 2, 3]);
  };
  // Converted in the order of its memory, an image is ready for the kernel.
  const pixels = transpose(cast(transpose(part, [0, 2, 3, 1]), floats), [0, 3, 1, 2]);
  let warped = sample(pixels);
  if (outside !== 0) {
    const uncovered = subtract(1, sample(onesLike(at(pixels, ':, :1'))));
    warped = add(warped, where(greater(abs(uncovered), 1e-6), multiply(uncovered, outside), 0));
  }
  const levels = x.dtype.startsWith('float') ? warped : round(warped);
  const arranged = channelsLast ? transpose(levels, [0, 2, 3, 1]) : levels;
  const added = [given.ndim === 2 && x.ndim < 4 ? [0] : [], x.ndim === 2 ? [1] : []].flat();
  return cast(added.length > 0 ? squeeze(arranged, added) : arranged, x.dtype);
}
