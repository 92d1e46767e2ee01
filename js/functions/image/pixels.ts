import { choice, listOf, number, readOptions, refuse } from '../../base/arguments.js';
import { LUMA } from '../../base/constants.generated.js';
import { showList, TensorError } from '../../base/errors.js';
import { heapView } from '../../convert/from-heap.js';
import { asTensor, type TensorLike } from '../../convert/operands.js';
import * as ops from '../../runtime/operators.generated.js';
import { apply, applyNow } from '../../tensor/apply.js';
import type { Tensor } from '../../tensor/tensor.js';
import { reshape, transpose } from '../layout/reshape.js';
import { hasChannelsLast, type ImageLayout } from './layout.js';

export type { ImageLayout } from './layout.js';

/** The place of each channel in an RGBA pixel. */
const CHANNEL_ORDERS = {
  RGB: [0, 1, 2],
  BGR: [2, 1, 0],
  RGBA: [0, 1, 2, 3],
  BGRA: [2, 1, 0, 3],
  grey: [LUMA],
  alpha: [3],
};

/** The channels of a tensor, in order. Grey is made from colour by the BT.601 weights. */
export type ChannelOrder = 'RGB' | 'BGR' | 'RGBA' | 'BGRA' | 'grey' | 'alpha';

/** How values relate to levels from 0 to 255: `value = (level * scale - mean) / std`. */
export interface PixelOptions {
  /** Default: 1 / 255, but 1 for {@link toImageData} of integers. */
  scale?: number;
  /** One number, or one for each of the tensor's channels. Default: 0. */
  mean?: number | ArrayLike<number>;
  /** One number, or one for each of the tensor's channels. Default: 1. */
  std?: number | ArrayLike<number>;
}

/** The options of {@link fromImage}. */
export interface FromImageOptions extends PixelOptions {
  /** Of the result. Default: 'NCHW'. */
  layout?: 'NCHW' | 'NHWC';
  /** Of the result. Default: 'RGB'. */
  channels?: ChannelOrder;
}

/** The options of {@link toImageData}. */
export interface ToImageDataOptions extends PixelOptions {
  /** Default: channels come last if only that axis can hold them, or if it can and there are three axes. */
  layout?: ImageLayout;
  /** Default: 'grey', 'RGB' or 'RGBA', by their count. 'alpha' gives black of that opacity. */
  channels?: ChannelOrder;
  /** A `[height, width]` mask for the opacity: bool, floats from 0 to 1, or integers from 0 to 255. */
  alpha?: TensorLike;
}

/** What {@link toImageData} gives: an `ImageData` where the platform has them, else just these fields. */
export interface RgbaImage {
  readonly data: Uint8ClampedArray<ArrayBuffer>;
  readonly width: number;
  readonly height: number;
  readonly colorSpace: 'srgb';
}

/** Of the whole range. No spread of pixels comes near it, nor any mere rescaling. */
const MOST_DEVIATION = 16;

interface Channel {
  place: number;
  mean: number;
  /** `value = level * factor + offset`. */
  factor: number;
  offset: number;
}

function perChannel(role: string, value: unknown, count: number): number[] {
  const list =
    typeof value === 'object'
      ? listOf(role, value, (entry) => number(role, entry))
      : [number(role, value)];
  if (list.length !== 1 && list.length !== count)
    refuse(role, `one number, or ${String(count)} of them`, value);
  if (!list.every(Number.isFinite)) refuse(role, 'finite', value);
  return Array.from({ length: count }, (_, i) => list[i % list.length]);
}

/** Refuses a statistic of levels from 0 to 255 that is about to be applied to scaled ones. */
function refuseUnscaled(role: string, value: number, scale: number): never {
  const range = `levels times scale run from 0 to ${Number((255 * scale).toPrecision(6))}`;
  const advice = 'if it is meant for levels from 0 to 255, add scale: 1';
  throw new TensorError('value', `${role} is ${value}, but ${range}; ${advice}`);
}

function readChannels(order: unknown, options: PixelOptions, defaultScale: number): Channel[] {
  const places = choice('channels', order, CHANNEL_ORDERS);
  const { scale = defaultScale, mean = 0, std = 1 } = options;
  if (!Number.isFinite(scale) || scale === 0)
    refuse('scale', 'a finite number other than 0', scale);
  const means = perChannel('mean', mean, places.length);
  const deviations = perChannel('std', std, places.length);
  if (deviations.includes(0)) refuse('std', 'other than 0', std);
  const widest = Math.max(...deviations);
  if (options.scale === undefined && widest > MOST_DEVIATION * 255 * scale) {
    refuseUnscaled('std', widest, scale);
  }
  return places.map((place, i) => ({
    place,
    mean: means[i],
    factor: scale / deviations[i],
    offset: (0 - means[i]) / deviations[i],
  }));
}

/**
 * A float32 batch for a model, in one pass. The image is an `ImageData`, a `Drawable` or uint8 pixels: `[height, width]`,
 * `[height, width, channels]` with 1 to 4 channels, or a batch of those. One image gives a batch of one.
 * A level from 0 to 255 becomes `(level * scale - mean) / std`, so `mean` must lie among the scaled levels.
 */
export function fromImage(image: TensorLike, options?: FromImageOptions): Tensor<'float32'> {
  const known = readOptions(options, ['layout', 'channels', 'scale', 'mean', 'std']);
  const { layout = 'NCHW', channels = 'RGB', scale = 1 / 255 } = known;
  const channelsLast = choice('layout', layout, { NCHW: false, NHWC: true });
  const maps = readChannels(channels, known, scale).map(({ place, mean, factor, offset }) => {
    const level = Math.round(mean / scale);
    if (level < 0 || level > 256) refuseUnscaled('mean', mean, scale);
    return { source: place, factor, offset };
  });
  return apply(ops.FromImage({ channelsLast, maps }), [asTensor(image, 'uint8')]);
}

function asHeightWidthChannels(x: Tensor, layout: unknown): Tensor {
  const channelsLast = hasChannelsLast(x, layout);
  if (x.ndim === 2) return reshape(x, [...x.shape, 1]);
  if (x.ndim !== 3 && !(x.ndim === 4 && x.shape[0] === 1)) {
    const expected = 'two or three axes, or four with a batch of one';
    throw new TensorError('shape', `an image has ${expected}, not shape ${showList(x.shape)}`);
  }
  const single = reshape(x, x.shape.slice(-3));
  return channelsLast ? single : transpose(single, [1, 2, 0]);
}

/**
 * RGBA pixels for a canvas, in one pass, from one grey, colour or mask image of any dtype. It undoes
 * {@link fromImage} with the same options. Levels are rounded and clamped, and NaN gives 0.
 */
export function toImageData(x: TensorLike, options?: ToImageDataOptions): RgbaImage {
  const known = readOptions(options, ['layout', 'channels', 'scale', 'mean', 'std', 'alpha']);
  const image = asHeightWidthChannels(asTensor(x), known.layout);
  const [height, width, count] = image.shape;
  const { channels = count === 1 ? 'grey' : count === 4 ? 'RGBA' : 'RGB', alpha } = known;
  const maps = readChannels(channels, known, image.dtype.includes('int') ? 1 : 1 / 255).map(
    ({ place, factor, offset }) => ({
      source: place,
      factor: 1 / factor,
      offset: -offset / factor,
    }),
  );
  if (maps.length !== count) {
    const found = `a ${String(width)} by ${String(height)} image with ${String(count)} channels`;
    throw new TensorError('shape', `${found} is not ${channels}; check the layout and channels`);
  }
  const [pixels] = applyNow(ops.ToImage({ maps }), [
    image,
    alpha === undefined ? undefined : asTensor(alpha),
  ]);
  const data = new Uint8ClampedArray((heapView(pixels) as Uint8Array).slice().buffer);
  const { ImageData } = globalThis as { ImageData?: new (...all: unknown[]) => RgbaImage };
  return ImageData && data.length > 0
    ? new ImageData(data, width, height)
    : { data, width, height, colorSpace: 'srgb' };
}
