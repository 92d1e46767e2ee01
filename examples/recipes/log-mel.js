import * as sw from 'stridewise';

/** Whisper hears 30 seconds at 16 kHz. */
const SAMPLES = 480000;

/**
 * Whisper's `input_features`, `[nMels, 3000]`.
 * @param {Float32Array} audio one channel; what lies past 30 seconds is left out
 */
export function logMel(audio, { sampleRate = 16000, nMels = 80 } = {}) {
  return sw.scope(() => {
    const heard = sw.resample(audio.subarray(0, 30 * sampleRate), sampleRate, 16000);
    const spectra = heard.pad([0, SAMPLES - heard.size]).stft({ nFft: 400, hop: 160 });
    const power = spectra.multiply(spectra).at(':-1').sum(-1);
    const bands = sw.melFilters({ sampleRate: 16000, nFft: 400, nMels }).matmul(power.T);
    const levels = bands.maximum(1e-10).log10();
    return levels.maximum(levels.max().subtract(8)).add(4).divide(4).toTypedArray();
  });
}
