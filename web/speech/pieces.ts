// Whisper hears 30 seconds at a time, and makes up words where nobody speaks.
import { SAMPLE_RATE } from './audio.js';

/** In frames of a tenth of a second. */
const FRAME = SAMPLE_RATE / 10;
const MOST_FRAMES = 300;
const LEAST_FRAMES = 200;

/** Root mean square, where full scale is 1: about -66 dB. */
const LEAST_LOUDNESS = 0.0005;

/** Speech rises and falls by far more than this. A hum or a hiss does not. */
const LEAST_SWELL = 1.4;

export interface Piece {
  startSeconds: number;
  samples: Float32Array;
}

function loudnessByFrame(samples: Float32Array): number[] {
  return Array.from({ length: Math.ceil(samples.length / FRAME) }, (_, i) => {
    const frame = samples.subarray(i * FRAME, (i + 1) * FRAME);
    return Math.sqrt(frame.reduce((sum, x) => sum + x * x, 0) / frame.length);
  });
}

function mayBeSpeech(loudness: number[]): boolean {
  const sorted = [...loudness].sort((a, b) => a - b);
  const [quiet, loud] = [sorted[Math.floor(sorted.length / 10)], sorted[sorted.length - 1]];
  return loud > LEAST_LOUDNESS && loud > LEAST_SWELL * quiet;
}

/** The stretches that may hold speech, each cut at a quiet moment so that no word is split. */
export function cutIntoPieces(samples: Float32Array): Piece[] {
  const loudness = loudnessByFrame(samples);
  const pieces: Piece[] = [];
  for (let start = 0, end; start < loudness.length; start = end) {
    end = loudness.length;
    if (end - start > MOST_FRAMES) {
      // Three frames together, since one alone may be the stop inside a word.
      const pauses = loudness
        .slice(start + LEAST_FRAMES, start + MOST_FRAMES)
        .map(
          (level, i) =>
            level + loudness[start + LEAST_FRAMES + i - 1] + loudness[start + LEAST_FRAMES + i + 1],
        );
      end = start + LEAST_FRAMES + pauses.lastIndexOf(Math.min(...pauses));
    }
    if (!mayBeSpeech(loudness.slice(start, end))) continue;
    pieces.push({
      startSeconds: (start * FRAME) / SAMPLE_RATE,
      samples: samples.slice(start * FRAME, end * FRAME),
    });
  }
  return pieces;
}
