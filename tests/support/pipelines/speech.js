import { execFileSync } from 'node:child_process';
import { findProgram } from '../../../scripts/lib/run.js';
import { skipUnless } from '../needs.js';

export const SPOKEN = 'The weather is nice today, so we will walk to the market after lunch.';
export const SAMPLE_RATE = 16000;
const WAV_HEADER_BYTES = 44;

export const skipWithoutSpeech = () =>
  skipUnless(findProgram('espeak-ng'), 'espeak-ng is not on PATH');

/** The sentence as espeak-ng says it, in samples at 16 kHz. */
export function speak() {
  const wav = execFileSync('espeak-ng', ['--stdout', '-v', 'en-us', '-s', '150', SPOKEN]);
  const step = wav.readUInt32LE(24) / SAMPLE_RATE;
  const sample = (i) => wav.readInt16LE(WAV_HEADER_BYTES + 2 * i) / 2 ** 15;
  const length = Math.floor(((wav.length - WAV_HEADER_BYTES) / 2 - 1) / step);
  return Float32Array.from({ length }, (_, i) => {
    const [before, part] = [Math.floor(i * step), (i * step) % 1];
    return (1 - part) * sample(before) + part * sample(before + 1);
  });
}
