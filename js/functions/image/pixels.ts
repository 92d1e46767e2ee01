/* eslint-disable prefer-rest-params -- see surplus.ts */
import { listOf, number, oneOf, readOptions, refuse } from '../../base/arguments.js';
import { heapView } from '../../convert/from-heap.js';
import { asTensor, type TensorLike } from '../../convert/operands.js';
import { showList, TensorError } from '../../base/errors.js';
import { apply, applyNow } from '../../tensor/apply.js';
import { call } from '../../runtime/lifetime.js';
import { fields } from '../../runtime/message.js';
import { refuseAfterOptions } from '../../runtime/surplus.js';
import type { Tensor } from '../../tensor/tensor.js';
import { hasChannelsLast, isChannelsLast, type ImageLayout } from './layout.js';
import { reshape, transpose } from '../layout/reshape.js';

export type { ImageLayout } from './layout.js';

/** The place of each channel in an RGBA pixel; 4 is grey, as `ChannelMap` in src/kernels/image/pixels.h has it. */
const CHANNEL_ORDERS = {
  RGB: [0, 1, 2],
  BGR: [2, 1, 0],
  RGBA: [0, 1, 2, 3],
  BGRA: [2, 1, 0, 3],
  grey: [4],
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
  /** Default: channels come last if there are three axes and the last has at most 4 entries, else first. */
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

interface Channel {
  place: number;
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

function readChannels(order: unknown, options: PixelOptions, defaultScale: number): Channel[] {
  const places =
    Object.values(CHANNEL_ORDERS)[oneOf('channels', order, Object.keys(CHANNEL_ORDERS))];
  const { scale = defaultScale, mean = 0, std = 1 } = options;
  if (!Number.isFinite(scale) || scale === 0)
    refuse('scale', 'a finite number other than 0', scale);
  const means = perChannel('mean', mean, places.length);
  const deviations = perChannel('std', std, places.length);
  if (deviations.includes(0)) refuse('std', 'other than 0', std);
  return places.map((place, i) => ({
    place,
    factor: scale / deviations[i],
    offset: (0 - means[i]) / deviations[i],
  }));
}

/**
 * A float32 batch for a model, in one pass. The image is an `ImageData` or uint8 pixels: `[height, width]`,
 * `[height, width, channels]` with 1 to 4 channels, or a batch of those. One image gives a batch of one.
 */
export function fromImage(image: TensorLike, options?: FromImageOptions): Tensor {
  refuseAfterOptions('fromImage', arguments, 2);
  return call('fromImage', () => {
    const known = readOptions(options, ['layout', 'channels', 'scale', 'mean', 'std']);
    const { layout = 'NCHW', channels = 'RGB' } = known;
    oneOf('layout', layout, ['NCHW', 'NHWC']);
    const maps = readChannels(channels, known, 1 / 255).map(({ place, factor, offset }) =>
      fields(place, factor, offset),
    );
    return apply('FromImage', [asTensor(image, 'uint8')], [isChannelsLast(layout), maps]);
  });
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
  refuseAfterOptions('toImageData', arguments, 2);
  return call('toImageData', () => {
    const known = readOptions(options, ['layout', 'channels', 'scale', 'mean', 'std', 'alpha']);
    const image = asHeightWidthChannels(asTensor(x), known.layout);
    const [height, width, count] = image.shape;
    const { channels = count === 1 ? 'grey' : count === 4 ? 'RGBA' : 'RGB', alpha } = known;
    const maps = readChannels(channels, known, image.dtype.includes('int') ? 1 : 1 / 255).map(
      ({ place, factor, offset }) => fields(place, 1 / factor, -offset / factor),
    );
    if (maps.length !== count) {
      const found = `a ${String(width)} by ${String(height)} image with ${String(count)} channels`;
      throw new TensorError('shape', `${found} is not ${channels}; check the layout and channels`);
    }
    const [pixels] = applyNow(
      'ToImage',
      [image, alpha === undefined ? undefined : asTensor(alpha)],
      [maps],
    );
    const data = new Uint8ClampedArray((heapView(pixels) as Uint8Array).slice().buffer);
    const { ImageData } = globalThis as { ImageData?: new (...all: unknown[]) => RgbaImage };
    return ImageData && data.length > 0
      ? new ImageData(data, width, height)
      : { data, width, height, colorSpace: 'srgb' };
  });
}
