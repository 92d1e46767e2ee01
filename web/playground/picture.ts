import * as sw from 'stridewise';

/** Browsers refuse a canvas with a much longer side. */
const LONGEST_SIDE = 4096;

/** Any shape as `[height, width, channels]`, with 1, 3 or 4 channels. */
function asImage(x: sw.Tensor): sw.Tensor {
  const sizes = x.ndim === 3 && x.shape[2] <= 4 ? x.shape : x.shape.filter((size) => size !== 1);
  const last = sizes.at(-1) ?? 1;
  if (sizes.length < 3 || last > 4) return x.reshape([-1, last, 1]);
  const image = x.reshape([-1, ...sizes.slice(-2)]);
  return last === 2 ? sw.concat([image, image.at('..., 1:')], { axis: 2 }) : image;
}

/** A picture of a uint8 tensor of any shape, unless it is empty. */
export function pictureOf(x: sw.Tensor): ImageData | undefined {
  if (x.size === 0) return undefined;
  const image = asImage(x);
  const steps = image.shape.map((size) => ({ step: Math.ceil(size / LONGEST_SIDE) }));
  return sw.toImageData(image.at(...steps), { layout: 'HWC' }) as ImageData;
}
