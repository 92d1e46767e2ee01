/* eslint-disable prefer-rest-params -- see surplus.ts */
import { boolean, integers, number, oneOf, readOptions, refuse } from '../../base/arguments.js';
import {
  asIntegers,
  asTensor,
  type IntegersLike,
  type TensorLike,
} from '../../convert/operands.js';
import { showList, TensorError } from '../../base/errors.js';
import { apply } from '../../tensor/apply.js';
import { call } from '../../runtime/lifetime.js';
import { optional } from '../../runtime/message.js';
import { refuseAfterOptions } from '../../runtime/surplus.js';
import type { Tensor } from '../../tensor/tensor.js';
import { hasChannelsLast, type ImageLayout } from './layout.js';
import { pad } from '../layout/arrange.js';

// In the order of the enums in src/ops/image/resize.h.
const MODES = ['nearest', 'linear', 'cubic'];
const COORDINATES = [
  'half_pixel',
  'half_pixel_symmetric',
  'pytorch_half_pixel',
  'align_corners',
  'asymmetric',
];
const ROUNDINGS = ['round_prefer_floor', 'round_prefer_ceil', 'floor', 'ceil'];

/** The options of {@link resize}. Names and meanings are those of ONNX's Resize. */
export interface ResizeOptions {
  /** 'linear' and 'cubic' are ONNX's names for the last two. Default: 'bilinear'. */
  mode?: 'nearest' | 'bilinear' | 'bicubic' | 'linear' | 'cubic';
  /**
   * Default: 'HWC' if there are three axes and the last has at most 4 entries, as for an `ImageData`.
   * Otherwise the last two axes are the height and width.
   */
  layout?: ImageLayout;
  /** Whether to average over all that a new pixel covers when shrinking. Default: false. */
  antialias?: boolean;
  /** Where a new pixel lies in the old image. Default: 'half_pixel', as in OpenCV and PyTorch. */
  coordinateTransformationMode?:
    'half_pixel' | 'half_pixel_symmetric' | 'pytorch_half_pixel' | 'align_corners' | 'asymmetric';
  /** How the mode 'nearest' rounds a position. Default: 'round_prefer_floor'. */
  nearestMode?: 'round_prefer_floor' | 'round_prefer_ceil' | 'floor' | 'ceil';
  /** Whether to keep the aspect ratio, centring the image between bars, and give a {@link Letterbox}. */
  letterbox?: boolean;
  /** The value of a letterbox's bars, in every channel. Default: 0. */
  fill?: number;
}

/** An image between bars. Its point `(x, y)` was at `((x - left) / scale, (y - top) / scale)`. */
export interface Letterbox {
  /** Of the size asked for. */
  image: Tensor;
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
  const top = Math.floor((frame[0] - height) / 2);
  const left = Math.floor((frame[1] - width) / 2);
  const bars = Array.from({ length: rank }, () => [0, 0]);
  bars.splice(axis, 2, [top, frame[0] - height - top], [left, frame[1] - width - left]);
  const image = pad(resizeTo([height, width]), bars, { constantValues: fill });
  return { image, scale, left, top, width, height };
}

/** Fits an image inside `size` with its aspect ratio kept, and says where it went. */
export function resize(
  x: TensorLike,
  size: readonly number[],
  options: ResizeOptions & { letterbox: true },
): Letterbox;
/**
 * Resizes an image, or a batch, to `size`: `[height, width]`. The dtype stays; integers are rounded. Use
 * the mode 'nearest' for masks and labels.
 */
export function resize(
  x: TensorLike,
  size: IntegersLike,
  options?: ResizeOptions & { letterbox?: false },
): Tensor;
export function resize(
  x: TensorLike,
  size: IntegersLike,
  options?: ResizeOptions,
): Tensor | Letterbox {
  refuseAfterOptions('resize', arguments, 3);
  return call('resize', () => {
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
    const heightAxis = hasChannelsLast(image, layout) ? -3 : -2;
    oneOf('mode', mode, [...MODES, 'bilinear', 'bicubic']);
    const [stretch, excludeOutside, cubicCoefficient, extrapolationValue] = [0, false, -0.75, 0];
    const attributes = [
      MODES.indexOf(mode.replace(/^bi/, '')),
      oneOf('coordinateTransformationMode', coordinateTransformationMode, COORDINATES),
      oneOf('nearestMode', nearestMode, ROUNDINGS),
      stretch,
      boolean('antialias', antialias),
      excludeOutside,
      cubicCoefficient,
      extrapolationValue,
      optional([heightAxis, heightAxis + 1]),
    ];
    const resizeTo = (sizes: unknown): Tensor =>
      apply('Resize', [image, undefined, undefined, asIntegers('size', sizes)], attributes);
    number('fill', fill);
    return boolean('letterbox', letterbox)
      ? letterboxed(image, size, heightAxis, fill, resizeTo)
      : resizeTo(size);
  });
}
