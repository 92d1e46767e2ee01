import { choice, count, number, readOptions, refuse } from '../../base/arguments.js';
import { allocate } from '../../convert/into-heap.js';
import { heap } from '../../runtime/heap.js';
import type { Tensor } from '../../tensor/tensor.js';

/** The options of {@link melFilters}. The defaults are librosa's. */
export interface MelOptions {
  /** In hertz. It must be given. */
  sampleRate: number;
  /** As for `stft`. Default: 2048. */
  nFft?: number;
  /** The count of bands. Default: 128. */
  nMels?: number;
  /** The lowest frequency. Default: 0. */
  fMin?: number;
  /** The highest frequency. Default: half the sample rate. */
  fMax?: number;
  /** The formula for mels. Default: 'slaney', which Whisper uses. */
  melScale?: 'slaney' | 'htk';
  /** With 'slaney' each filter has the same area; with `null`, a peak of 1. Default: 'slaney'. */
  norm?: 'slaney' | null;
}

type Conversions = [toMels: (hertz: number) => number, toHertz: (mels: number) => number];

/** Slaney's scale is linear up to 1 kHz, which is 15 mels; then 27 mels are a factor of 6.4. */
const SCALES: Record<string, Conversions> = {
  slaney: [
    (hertz) => (hertz < 1000 ? 0.015 * hertz : 15 + (27 * Math.log(hertz / 1000)) / Math.log(6.4)),
    (mels) => (mels < 15 ? mels / 0.015 : 1000 * 6.4 ** ((mels - 15) / 27)),
  ],
  // Its constant factor cancels.
  htk: [(hertz) => Math.log1p(hertz / 700), (mels) => 700 * Math.expm1(mels)],
};

/** Triangular filters, evenly spaced in mels, as float32 `[nMels, nFft / 2 + 1]`. */
export function melFilters(options: MelOptions): Tensor<'float32'> {
  const given = readOptions(options, [
    'sampleRate',
    'nFft',
    'nMels',
    'fMin',
    'fMax',
    'melScale',
    'norm',
  ]);
  const rate = number('sampleRate', given.sampleRate);
  if (!(rate > 0 && rate < Infinity)) refuse('sampleRate', 'finite and above 0', rate);
  const {
    nFft = 2048,
    nMels = 128,
    fMin = 0,
    fMax = rate / 2,
    melScale = 'slaney',
    norm = 'slaney',
  } = given;
  if (number('fMin', fMin) < 0) refuse('fMin', 'at least 0', fMin);
  if (!(number('fMax', fMax) > fMin && fMax < Infinity))
    refuse('fMax', 'finite and above fMin', fMax);
  if (norm !== null && norm !== 'slaney') refuse('norm', "'slaney' or null", norm);
  const [toMels, toHertz] = choice('melScale', melScale, SCALES);
  const [bands, frame] = [count('nMels', nMels, 1), count('nFft', nFft, 1)];
  const bins = Math.floor(frame / 2) + 1;

  const [low, high] = [toMels(fMin), toMels(fMax)];
  const corner = (i: number): number => toHertz(low + ((high - low) * i) / (bands + 1));
  const [filters, address] = allocate('float32', [bands, bins]);
  const weights = new Float32Array(heap(), address, bands * bins);
  for (let band = 0; band < bands; band++) {
    const [left, peak, right] = [corner(band), corner(band + 1), corner(band + 2)];
    const height = norm ? 2 / (right - left) : 1;
    for (let bin = 0; bin < bins; bin++) {
      const hertz = (bin * rate) / frame;
      const share = Math.min((hertz - left) / (peak - left), (right - hertz) / (right - peak));
      weights[band * bins + bin] = height * Math.max(share, 0);
    }
  }
  return filters;
}
