import { MOST_MINUTES } from './audio.js';

const NO_MICROPHONE = 'No microphone was found. Choose an audio file instead.';

const REFUSALS: Record<string, string> = {
  NotAllowedError:
    'The microphone was refused. Allow it in this site’s settings, or choose an audio file.',
  NotFoundError: NO_MICROPHONE,
  // WebKit's name for the same.
  OverconstrainedError: NO_MICROPHONE,
};

async function openMicrophone(): Promise<MediaStream> {
  if (!isSecureContext) throw new Error('A browser offers the microphone only over HTTPS.');
  try {
    return await navigator.mediaDevices.getUserMedia({ audio: true });
  } catch (cause) {
    const other = 'The microphone could not be opened. Another program may be using it.';
    throw new Error(REFUSALS[(cause as Error).name] ?? other, { cause });
  }
}

/**
 * Records until `stop` is aborted, the time is up or the microphone goes away. Gives nothing if
 * that comes before any sound.
 */
export async function record(
  stop: AbortSignal,
  onTick: (seconds: number) => void,
): Promise<File | undefined> {
  const stream = await openMicrophone();
  try {
    if (stop.aborted) return undefined;
    const recorder = new MediaRecorder(stream);
    const chunks: Blob[] = [];
    const start = performance.now();
    recorder.ondataavailable = ({ data }) => {
      chunks.push(data);
      const seconds = (performance.now() - start) / 1000;
      if (seconds >= 60 * MOST_MINUTES) recorder.stop();
      else if (recorder.state === 'recording') onTick(seconds);
    };
    stop.addEventListener('abort', () => recorder.stop());
    recorder.start(250);
    onTick(0);
    await new Promise((resolve) => (recorder.onstop = resolve));
    const file = new File(chunks, 'Your recording', { type: chunks[0]?.type });
    return file.size > 0 ? file : undefined;
  } finally {
    for (const track of stream.getTracks()) track.stop();
  }
}
