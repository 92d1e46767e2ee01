import * as sw from 'stridewise';

/** From quiet to loud, with lightness rising all the way. */
const COLOURS = [
  [14, 12, 38],
  [58, 36, 130],
  [150, 58, 160],
  [240, 110, 110],
  [255, 190, 110],
  [255, 250, 215],
];

/** Whisper keeps the top 80 dB of its features, and scales them to span this. */
const SPAN = 2;

/** A picture of the first `frames` of log-mel features, `[1, bands, frames]`, low bands last. */
export function drawSpectrogram(data: Float32Array, shape: number[], frames: number): ImageData {
  return sw.scope(() => {
    const features = sw.tensor(data, { shape }).at(`0, ::-1, :${frames}`);
    const levels = features.subtract(features.max()).divide(SPAN).add(1).multiply(255);
    const palette = sw
      .tensor(COLOURS, { dtype: 'float32' })
      .reshape([-1, 1, 3])
      .resize([256, 1], { layout: 'HWC' })
      .reshape([256, 3]);
    const pixels = palette.astype('uint8').at(levels.clip(0, 255).astype('int32'));
    return sw.toImageData(pixels, { layout: 'HWC' }) as ImageData;
  });
}
