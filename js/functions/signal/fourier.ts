// A spectrum has a last axis of 2, for the real and imaginary parts.

import { boolean, count, readOptions } from '../../base/arguments.js';
import type { DType } from '../../base/dtypes.js';
import { showList, TensorError } from '../../base/errors.js';
import { asTensor, flattened, type TensorLike } from '../../convert/operands.js';
import type { Floating } from '../../convert/result-types.js';
import * as ops from '../../runtime/operators.generated.js';
import { apply } from '../../tensor/apply.js';
import type { Tensor } from '../../tensor/tensor.js';
import {
  asFloats,
  atEndsOfLast,
  axisIn,
  sizeAlong,
  sizesOf,
  sliced,
  withDType,
} from '../core/operands.js';
import { astype, copy, type DTypeOptions } from '../core/tensor.js';
import { add, cos, divide, multiply, subtract } from '../elementwise/arithmetic.js';
import { equal } from '../elementwise/logic.js';
import { where } from '../elementwise/select.js';
import { scatterElements } from '../indexing/gather.js';
import { expandDims, pad, squeeze } from '../layout/arrange.js';
import { arange, zeros } from '../layout/create.js';
import { linspace } from '../layout/grids.js';
import { broadcastTo, reshape } from '../layout/reshape.js';
import { slidingWindow } from '../layout/shift.js';

/** The options of `rfft` and `irfft`. */
export interface FftOptions {
  /** The length of the signal, to which it is cut or padded with zeros. Default: its own; for `irfft`, `2 * (bins - 1)`. */
  n?: number;
  /** The axis of the signal. Default: -1. */
  axis?: number;
}

function transform(x: Tensor, inverse: boolean, options: FftOptions | number | undefined): Tensor {
  const { n, axis = -1 } = readOptions(options, ['n', 'axis'], 'n');
  const op = ops.Dft({ axis: axisIn(x, axis, x.ndim - 1), inverse, onesided: true });
  return apply(op, [x, n === undefined ? undefined : asTensor(count('n', n, 1), 'int64')]);
}

function asSpectrum(value: unknown, rank: number): Tensor {
  const x = asFloats(value);
  if (x.ndim >= rank && x.shape.at(-1) === 2) return x;
  const form = `[..., ${rank > 2 ? 'frames, ' : ''}bins, 2]`;
  throw new TensorError('shape', `a spectrum has shape ${form}, not ${showList(x.shape)}`);
}

/** The spectrum of a real signal: `n / 2 + 1` bins, and a new last axis with their real and imaginary parts. */
export function rfft<X extends TensorLike>(x: X, options?: FftOptions | number): Floating<X> {
  return transform(expandDims(asFloats(x), -1), false, options);
}

/** The real signal whose spectrum this is. It undoes `rfft`; an odd length needs `n`. */
export function irfft<X extends TensorLike>(
  spectrum: X,
  options?: FftOptions | number,
): Floating<X> {
  return squeeze(transform(asSpectrum(spectrum, 2), true, options), -1);
}

/** The options of {@link hannWindow}. */
export interface HannOptions<D extends DType = DType> extends DTypeOptions<D> {
  /** With false it is symmetric, as `numpy.hanning` is. Default: true, as spectra need. */
  periodic?: boolean;
}

/** The Hann window of `n` samples, float32 by default. */
export function hannWindow<D extends DType = 'float32'>(
  n: number,
  options?: HannOptions<D>,
): Tensor<D> {
  const { periodic = true, dtype = 'float32' } = readOptions(options, ['periodic', 'dtype']);
  const endpoint = !boolean('periodic', periodic);
  const angles = linspace(n === 1 ? Math.PI : 0, 2 * Math.PI, count('n', n), {
    endpoint,
    dtype: 'float64',
  });
  return astype(multiply(subtract(1, cos(angles)), 0.5), dtype as D);
}

/** The options of both directions of the short-time transform. */
export interface FrameOptions {
  /** The samples in a frame. Default: the length of `window`, or 2048; for `istft`, `2 * (bins - 1)`. */
  nFft?: number;
  /** From one frame to the next. Default: a quarter of the window. */
  hop?: number;
  /** A vector; one that is shorter than a frame is centred in it. Default: 'hann', which is periodic. */
  window?: TensorLike | 'hann';
  /** Whether frame `t` is centred on sample `t * hop`, rather than starting there. Default: true. */
  center?: boolean;
}

/** The options of {@link stft}. */
export interface StftOptions extends FrameOptions {
  /** The mode of `pad` that continues the ends for `center`. Default: 'reflect'. */
  padMode?: 'constant' | 'edge' | 'reflect' | 'symmetric' | 'wrap';
}

/** The options of {@link istft}. */
export interface IstftOptions extends FrameOptions {
  /** The samples to give, by cutting or by adding zeros. Default: as many as the frames cover. */
  length?: number;
}

const FRAME_OPTIONS = ['nFft', 'hop', 'window', 'center'] as const;

/** `margin` is what `center` adds to each end. `frameFor` gives the default `nFft`. */
function framing(
  { nFft, hop, window = 'hann', center = true }: FrameOptions,
  dtype: DType,
  frameFor: (windowSize?: number) => number,
): { frame: number; step: number; weights: Tensor; margin: number } {
  const given = window === 'hann' ? undefined : asTensor(window, 'float64');
  const frame = count('nFft', nFft ?? frameFor(given?.size), 1);
  const vector = given ?? hannWindow(frame, { dtype });
  const spare = frame - vector.size;
  if (vector.ndim !== 1 || spare < 0) {
    throw new TensorError(
      'shape',
      `the window must be a vector of at most ${frame} samples, not ${showList(vector.shape)}`,
    );
  }
  return {
    frame,
    step: count('hop', hop ?? Math.max(vector.size >> 2, 1), 1),
    weights: pad(withDType(vector, dtype), [spare >> 1, spare - (spare >> 1)]),
    margin: boolean('center', center) ? frame >> 1 : 0,
  };
}

/** The spectrum of each windowed frame: `[..., samples]` gives `[..., frames, nFft / 2 + 1, 2]`. */
export function stft<X extends TensorLike>(x: X, options?: StftOptions): Floating<X> {
  const { padMode = 'reflect', ...known } = readOptions(options, [...FRAME_OPTIONS, 'padMode']);
  const signal = asFloats(x);
  const { step, weights, margin } = framing(known, signal.dtype, (size = 2048) => size);
  const padded = pad(signal, atEndsOfLast(signal, margin, margin), { mode: padMode });
  return apply(ops.Stft({}), [expandDims(padded, -1), asTensor(step, 'int64'), weights]);
}

/** The sum of `[..., frames, samples]`, each `step` further on than the last. */
function overlapAdd(frames: Tensor, frame: number, step: number): Tensor {
  const total = add(multiply(subtract(sizeAlong(frames, -2), 1), step), frame);
  const positions = flattened(slidingWindow(arange(total), frame, { step }));
  const batch = sizesOf(frames, 0, -2);
  const flat = [batch, sizeAlong(positions, 0)];
  const silence = zeros([batch, total], { dtype: frames.dtype });
  return scatterElements(silence, broadcastTo(positions, flat), reshape(frames, flat), {
    axis: -1,
    reduction: 'add',
  });
}

/** The signal whose frames these are, by overlapping and adding. It undoes `stft` with the same options. */
export function istft<X extends TensorLike>(spectra: X, options?: IstftOptions): Floating<X> {
  const { length, ...known } = readOptions(options, [...FRAME_OPTIONS, 'length']);
  const x = asSpectrum(spectra, 3);
  const even = 2 * (x.shape[x.ndim - 2] - 1);
  const { frame, step, weights, margin } = framing(known, x.dtype, (size) =>
    size === even + 1 ? size : even,
  );
  const added = overlapAdd(multiply(irfft(x, frame), weights), frame, step);
  const squares = broadcastTo(multiply(weights, weights), [sizeAlong(x, -3), frame]);
  const envelope = overlapAdd(squares, frame, step);
  const signal = divide(added, where(equal(envelope, 0), 1, envelope));
  if (length === undefined) return copy(sliced(signal, -1, margin, -margin || undefined));
  const lengthened = pad(signal, atEndsOfLast(signal, 0, count('length', length)));
  return copy(sliced(lengthened, -1, margin, margin + length));
}
