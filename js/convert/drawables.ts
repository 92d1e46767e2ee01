// The pixels of what a canvas can draw.

import { show, tagOf, TensorError } from '../base/errors.js';

/** A canvas, an `ImageBitmap`, a video, a `VideoFrame` or a loaded image. */
export type Drawable =
  | { readonly width: number; readonly getContext: unknown }
  | { readonly width: number; close(): void }
  | { readonly videoWidth: number }
  | { readonly displayWidth: number }
  | { readonly naturalWidth: number };

type Fields = Record<string, number>;

const plainSize = ({ width, height }: Fields): number[] => [width, height];

/** The width and height of each kind. A video or an image that is still loading would draw nothing. */
const SIZES: Record<string, ((source: Fields) => number[]) | undefined> = {
  HTMLCanvasElement: plainSize,
  OffscreenCanvas: plainSize,
  ImageBitmap: plainSize,
  VideoFrame: (frame) => [frame.displayWidth, frame.displayHeight],
  HTMLVideoElement: (video) => (video.readyState > 1 ? [video.videoWidth, video.videoHeight] : []),
  HTMLImageElement: (image) => (image.complete ? [image.naturalWidth, image.naturalHeight] : []),
};

/** `undefined` for anything that is not a `Drawable`. */
export function drawnPixels(source: object): object | undefined {
  const size = SIZES[tagOf(source)]?.(source as Fields);
  if (!size) return undefined;
  const [width, height] = size;
  if (!width || !height) {
    throw new TensorError(
      'value',
      `${show(source)} has no picture: it is empty, closed or not yet loaded`,
    );
  }
  // A canvas of its own each time, since one picture from another origin would taint it for good.
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  context?.drawImage(source as CanvasImageSource, 0, 0, width, height);
  return context?.getImageData(0, 0, width, height);
}
