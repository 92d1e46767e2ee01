// Tensors from images and back, through a canvas.

import { kindOf, type Elements } from './elements.js';

export type ImageFormat = 'RGB' | 'RGBA' | 'BGR' | 'RBG';
export type ImageTensorLayout = 'NHWC' | 'NCHW';

/** One of the DOM's types, where the user's TypeScript library declares it. */
type Dom<Name extends string> =
  typeof globalThis extends Record<Name, { prototype: infer T }> ? T : never;

export type Pixels = Dom<'ImageData'>;
/** A string is a URL. */
export type ImageSource = Pixels | Dom<'HTMLImageElement'> | Dom<'ImageBitmap'> | string;

type PerChannel = number | [number, number, number] | [number, number, number, number];

interface ImageOptions {
  /** Default: 'NCHW'. */
  tensorLayout?: ImageTensorLayout;
  /** For red, green, blue and alpha. The defaults are a `mean` of 255 and a `bias` of 0. */
  norm?: { bias?: PerChannel; mean?: PerChannel };
}

/** An element is `(byte + bias) / mean`. */
export interface TensorFromImageOptions extends ImageOptions {
  /** Default: 'RGB', but 'RGBA' for an `<img>`. */
  tensorFormat?: ImageFormat;
  resizedHeight?: number;
  resizedWidth?: number;
  /** Ignored, as in onnxruntime-web. */
  dataType?: 'float32' | 'uint8';
  /** Ignored, as in onnxruntime-web. */
  height?: number;
  /** Ignored, as in onnxruntime-web. */
  width?: number;
}

/** A byte is `(element - bias) * mean`. */
export interface TensorToImageOptions extends ImageOptions {
  /** The tensor's channels. Default: 'RGB'. */
  format?: ImageFormat;
}

const FORMATS = ['RGB', 'RGBA', 'BGR', 'RBG'];

/** For each channel of a tensor: its byte in a pixel, where its elements are, and their scale. */
function channelsOf(format: string, count: number, pixels: number, options: ImageOptions) {
  if (!FORMATS.includes(format)) throw new TypeError(`there is no image format '${format}'`);
  const isPlanar = options.tensorLayout !== 'NHWC';
  return [...format].map((letter, channel) => {
    const byte = 'RGBA'.indexOf(letter);
    const pick = (given?: PerChannel) => (typeof given === 'number' ? given : given?.[byte]);
    return {
      byte,
      start: isPlanar ? channel * pixels : channel,
      step: isPlanar ? 1 : count,
      mean: pick(options.norm?.mean) ?? 255,
      bias: pick(options.norm?.bias) ?? 0,
    };
  });
}

async function drawable(image: ImageSource): Promise<HTMLImageElement | ImageBitmap> {
  if (typeof image !== 'string') {
    return kindOf(image) === 'ImageData' ? createImageBitmap(image) : (image as ImageBitmap);
  }
  if (typeof Image === 'undefined') return createImageBitmap(await (await fetch(image)).blob());
  const element = Object.assign(new Image(), { crossOrigin: 'anonymous', src: image });
  await element.decode();
  return element;
}

async function pixelsOf(image: ImageSource, options: TensorFromImageOptions): Promise<ImageData> {
  const { resizedWidth, resizedHeight } = options;
  if (kindOf(image) === 'ImageData' && !resizedWidth && !resizedHeight) return image as ImageData;
  const source = await drawable(image);
  const [width, height] = [resizedWidth ?? source.width, resizedHeight ?? source.height];
  const context = contextOf(width, height);
  context.drawImage(source, 0, 0, width, height);
  return context.getImageData(0, 0, width, height);
}

function contextOf(width: number, height: number): CanvasRenderingContext2D {
  const canvas =
    typeof document === 'undefined'
      ? new OffscreenCanvas(width, height)
      : Object.assign(document.createElement('canvas'), { width, height });
  return canvas.getContext('2d') as CanvasRenderingContext2D;
}

export async function fromImage(
  image: ImageSource,
  options: TensorFromImageOptions = {},
): Promise<Elements> {
  const { tensorFormat = kindOf(image) === 'HTMLImageElement' ? 'RGBA' : 'RGB' } = options;
  const { data: bytes, width, height } = await pixelsOf(image, options);
  const [count, pixels] = [tensorFormat.length, width * height];
  const data = new Float32Array(count * pixels);
  const channels = channelsOf(tensorFormat, count, pixels, options);
  for (const { byte, start, step, mean, bias } of channels) {
    for (let i = 0; i < pixels; i++) data[start + i * step] = (bytes[4 * i + byte] + bias) / mean;
  }
  const isPlanar = options.tensorLayout !== 'NHWC';
  const dims = isPlanar ? [1, count, height, width] : [1, height, width, count];
  return { type: 'float32', data, dims };
}

export function toImageData({ data, dims }: Elements, options: TensorToImageOptions = {}): Pixels {
  const { format = 'RGB' } = options;
  const axes = options.tensorLayout === 'NHWC' ? [3, 1, 2] : [1, 2, 3];
  const [count, height, width] = axes.map((axis) => dims[axis]);
  if (dims.length !== 4 || count < format.length || (options.format && count > format.length)) {
    throw new Error(`a tensor of dims [${dims.join(', ')}] is no ${format} image`);
  }
  const image = new ImageData(width, height);
  const [bytes, pixels] = [image.data.fill(255), width * height];
  for (const { byte, start, step, mean, bias } of channelsOf(format, count, pixels, options)) {
    for (let i = 0; i < pixels; i++) {
      bytes[4 * i + byte] = (Number(data[start + i * step]) - bias) * mean;
    }
  }
  return image;
}

export function toDataURL(tensor: Elements, options?: TensorToImageOptions): string {
  if (typeof document === 'undefined') throw new Error('toDataURL works only in a page');
  const image = toImageData(tensor, options);
  const context = contextOf(image.width, image.height);
  context.putImageData(image, 0, 0);
  return context.canvas.toDataURL();
}
