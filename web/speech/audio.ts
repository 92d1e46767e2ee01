// From a file to the samples that Whisper takes: one channel, at its rate.
import { formatBytes } from '../shared/format.js';

export const SAMPLE_RATE = 16_000;

/** A browser decodes a file whole, which past these takes gigabytes. */
export const MOST_MINUTES = 10;
const MOST_BYTES = 500e6;

/** A recorder's last piece may run a little over. */
const MOST_SECONDS = 60 * MOST_MINUTES + 2;

/** A browser that is saving data may never read the header. */
const HEADER_MS = 2000;

/** What the file's header says, or 0. */
async function announcedSeconds(file: File): Promise<number> {
  const audio = Object.assign(new Audio(), { preload: 'metadata', src: URL.createObjectURL(file) });
  await new Promise((resolve) => {
    audio.onloadedmetadata = audio.onerror = resolve;
    setTimeout(resolve, HEADER_MS);
  });
  URL.revokeObjectURL(audio.src);
  return Number.isFinite(audio.duration) ? audio.duration : 0;
}

export async function decodeAudio(file: File): Promise<Float32Array> {
  const tooLong = new Error(
    `${file.name} is longer than the ${MOST_MINUTES} minutes that this page takes.`,
  );
  if (file.size > MOST_BYTES) {
    throw new Error(
      `${file.name} is larger than the ${formatBytes(MOST_BYTES)} that this page takes.`,
    );
  }
  if ((await announcedSeconds(file)) > MOST_SECONDS) throw tooLong;
  const decoded = await file
    .arrayBuffer()
    .then((bytes) => new OfflineAudioContext(1, 1, SAMPLE_RATE).decodeAudioData(bytes))
    .catch((cause: unknown) => {
      throw new Error(`${file.name} holds no audio that this browser can decode.`, { cause });
    });
  if (decoded.duration > MOST_SECONDS) throw tooLong;

  const mixer = new OfflineAudioContext(1, decoded.length, SAMPLE_RATE);
  const source = new AudioBufferSourceNode(mixer, { buffer: decoded });
  source.connect(mixer.destination);
  source.start();
  return (await mixer.startRendering()).getChannelData(0);
}
