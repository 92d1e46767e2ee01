import { boolean, choice, integers, number, readOptions, refuse } from '../../base/arguments.js';
import { ResizeCoordinates, ResizeMode, ResizeRounding } from '../../base/constants.generated.js';
import { showList, TensorError } from '../../base/errors.js';
import {
  asIntegers,
  asTensor,
  type IntegersLike,
  type TensorLike,
} from '../../convert/operands.js';
import type { Like } from '../../convert/result-types.js';
import * as ops from '../../runtime/operators.generated.js';
import { apply } from '../../tensor/apply.js';
import type { Tensor } from '../../tensor/tensor.js';
import { pad } from '../layout/arrange.js';
import { heightAxisOf, type ImageLayout } from './layout.js';

const MODES = {
  nearest: ResizeMode.Nearest,
  linear: ResizeMode.Linear,
  cubic: ResizeMode.Cubic,
  bilinear: ResizeMode.Linear,
  bicubic: ResizeMode.Cubic,
};
const COORDINATES = {
  half_pixel: ResizeCoordinates.HalfPixel,
  half_pixel_symmetric: ResizeCoordinates.HalfPixelSymmetric,
  pytorch_half_pixel: ResizeCoordinates.PytorchHalfPixel,
  align_corners: ResizeCoordinates.AlignCorners,
  asymmetric: ResizeCoordinates.Asymmetric,
};
const ROUNDINGS = {
  round_prefer_floor: ResizeRounding.PreferFloor,
  round_prefer_ceil: ResizeRounding.PreferCeil,
  floor: ResizeRounding.Floor,
  ceil: ResizeRounding.Ceil,
};

/** The options of {@link resize}. Names and meanings are those of ONNX's Resize. */
export interface ResizeOptions {
  /** 'linear' and 'cubic' are ONNX's names for the last two. Default: 'bilinear'. */
  mode?: 'nearest' | 'bilinear' | 'bicubic' | 'linear' | 'cubic';
  /**
   * Default: 'HWC' if there are three axes and the last has at most 4 entries, as for an `ImageData`.
   * Otherwise the last two axes are the height and width, unless a batch reads as images only with its
   * channels last: then uint8 is taken so, and any other dtype needs a layout.
   */
  layout?: ImageLayout;
  /** Whether to average over all that a new pixel covers when shrinking. Default: false. */
  antialias?: boolean;
  /** Where a new pixel lies in the old image. Default: 'half_pixel', as in OpenCV and PyTorch. */
  coordinateTransformationMode?:
    'half_pixel' | 'half_pixel_symmetric' | 'pytorch_half_pixel' | 'align_corners' | 'asymmetric';
  /** How the mode 'nearest' rounds a position. Default: 'round_prefer_floor'. */
  nearestMode?: 'round_prefer_floor' | 'round_prefer_ceil' | 'floor' | 'ceil';
  /**
   * Whether to keep the aspect ratio, and give a {@link Letterbox}. `true` centres the image between
   * bars; 'top-left' puts the bars below and to the right.
   */
  letterbox?: boolean | 'top-left';
  /** The value of a letterbox's bars, in every channel. Default: 0. */
  fill?: number;
}

/** An image between bars. Its point `(x, y)` was at `((x - left) / scale, (y - top) / scale)`. */
export interface Letterbox<X = Tensor> {
  /** Of the size asked for. */
  image: Like<X>;
  /** New length over old. */
  scale: number;
  /** The width of the left bar. */
  left: number;
  /** The height of the top bar. */
  top: number;
  /** Of the picture, without bars. */
  width: number;
  /** Of the picture, without bars. */
  height: number;
}

function letterboxed(
  x: Tensor,
  size: unknown,
  axis: number,
  isCentred: boolean,
  fill: number,
  resizeTo: (size: number[]) => Tensor,
): Letterbox {
  const frame = integers('size', size);
  if (frame.length !== 2 || Math.min(...frame) < 1)
    refuse('size', 'a height and a width above 0', size, 'shape');
  const rank = x.ndim;
  const old = x.shape.slice(axis).slice(0, 2);
  if (rank < -axis || !old.every((length) => Number.isInteger(length) && length > 0)) {
    throw new TensorError(
      'shape',
      `a letterbox needs a known height and width above 0, not shape ${showList(x.shape)}`,
    );
  }
  const scale = Math.min(frame[0] / old[0], frame[1] / old[1]);
  const [height, width] = old.map((length) => Math.max(Math.round(length * scale), 1));
  const top = isCentred ? Math.floor((frame[0] - height) / 2) : 0;
  const left = isCentred ? Math.floor((frame[1] - width) / 2) : 0;
  const bars = Array.from({ length: rank }, () => [0, 0]);
  bars.splice(axis, 2, [top, frame[0] - height - top], [left, frame[1] - width - left]);
  const image = pad(resizeTo([height, width]), bars, { constantValues: fill });
  return { image, scale, left, top, width, height };
}

/** Fits an image inside `size` with its aspect ratio kept, and says where it went. */
export function resize<X extends TensorLike>(
  x: X,
  size: readonly number[],
  options: ResizeOptions & { letterbox: true | 'top-left' },
): Letterbox<X>;
/**
 * Resizes an image, or a batch, to `size`: `[height, width]`. The dtype stays; integers are rounded. Use
 * the mode 'nearest' for masks and labels.
 */
export function resize<X extends TensorLike>(
  x: X,
  size: IntegersLike,
  options?: ResizeOptions & { letterbox?: false },
): Like<X>;
/** Either of those, for options that are not known until the call. */
export function resize<X extends TensorLike>(
  x: X,
  size: readonly number[],
  options?: ResizeOptions,
): Like<X> | Letterbox<X>;
export function resize(
  x: TensorLike,
  size: IntegersLike,
  options?: ResizeOptions,
): Tensor | Letterbox {
  const {
    mode = 'bilinear',
    layout,
    antialias = false,
    coordinateTransformationMode = 'half_pixel',
    nearestMode = 'round_prefer_floor',
    letterbox = false,
    fill = 0,
  } = readOptions(options, [
    'mode',
    'layout',
    'antialias',
    'coordinateTransformationMode',
    'nearestMode',
    'letterbox',
    'fill',
  ]);
  const image = asTensor(x);
  const heightAxis = heightAxisOf(image, layout);
  const op = ops.Resize({
    mode: choice('mode', mode, MODES),
    coordinates: choice('coordinateTransformationMode', coordinateTransformationMode, COORDINATES),
    rounding: choice('nearestMode', nearestMode, ROUNDINGS),
    antialias: boolean('antialias', antialias),
    axes: [heightAxis, heightAxis + 1],
  });
  const resizeTo = (sizes: unknown): Tensor =>
    apply(op, [image, undefined, undefined, asIntegers('size', sizes)]);
  number('fill', fill);
  if (letterbox === false) return resizeTo(size);
  if (letterbox !== true && letterbox !== 'top-left')
    refuse('letterbox', "true, false or 'top-left'", letterbox);
  return letterboxed(image, size, heightAxis, letterbox === true, fill, resizeTo);
}
