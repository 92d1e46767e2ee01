// Where an image keeps its channels. Not part of the public API, but for the type.

import { oneOf } from '../../base/arguments.js';
import { typeOf, type Tensor } from '../../tensor/tensor.js';

/** The order of an image's axes: batch (N), channels (C), height (H) and width (W). */
export type ImageLayout = 'NCHW' | 'NHWC' | 'CHW' | 'HWC';

export function isChannelsLast(layout: unknown): boolean {
  return oneOf('layout', layout, ['NCHW', 'NHWC', 'CHW', 'HWC']) % 2 === 1;
}

/** With no `layout`, only three axes whose last has at most 4 entries are taken as HWC. */
export function hasChannelsLast(x: Tensor, layout: unknown): boolean {
  if (layout !== undefined) return isChannelsLast(layout);
  const { shape } = typeOf(x);
  return shape?.length === 3 && typeof shape[2] === 'number' && shape[2] <= 4;
}
