// Where an image keeps its channels. Not part of the public API, but for the type.

import { choice } from '../../base/arguments.js';
import { TensorError } from '../../base/errors.js';
import { typeOf, type Tensor } from '../../tensor/tensor.js';
import { showShape } from '../../tensor/type.js';

/** The order of an image's axes: batch (N), channels (C), height (H) and width (W). */
export type ImageLayout = 'NCHW' | 'NHWC' | 'CHW' | 'HWC';

/**
 * With no `layout`, channels come last if that axis has at most 4 entries: of three axes always, and of
 * more if the third from the end has too many to be an image's channels.
 */
export function hasChannelsLast(x: Tensor, layout: unknown): boolean {
  if (layout !== undefined) {
    return choice('layout', layout, { NCHW: false, NHWC: true, CHW: false, HWC: true });
  }
  const shape = typeOf(x).shape ?? [];
  const mayBeChannels = (size: unknown): boolean => typeof size === 'number' && size <= 4;
  if (shape.length < 3 || !mayBeChannels(shape.at(-1))) return false;
  return shape.length === 3 || !mayBeChannels(shape.at(-3));
}

/** The axis of the height, from the end; the width follows it. */
export function heightAxisOf(x: Tensor, layout: unknown): number {
  if (!hasChannelsLast(x, layout)) return -2;
  // Anything but pixels may as well be small feature maps.
  if (layout === undefined && x.ndim > 3 && x.dtype !== 'uint8') {
    const found = `shape ${showShape(typeOf(x).shape)} seems to have its channels last`;
    throw new TensorError('shape', `${found}; give the layout, 'NHWC' or 'NCHW'`);
  }
  return -3;
}
