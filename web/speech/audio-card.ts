// The card that gets the audio: from the microphone, or from a file.
import { onFiles } from '../loading/files.js';
import { Loader, type Action } from '../loading/loader.js';
import { find } from '../shared/dom.js';
import { formatClock, messageOf } from '../shared/format.js';
import { decodeAudio, SAMPLE_RATE } from './audio.js';
import { record } from './recorder.js';

/** Calls `onAudio` with each new sound. A file that fails leaves the last one in place. */
export function mountAudioCard(
  view: HTMLElement,
  onAudio: (name: string, samples: Float32Array) => void,
): void {
  const card = find(view, '.audio');
  const player = find<HTMLAudioElement>(card, 'audio');
  const clock = find(card, '.clock');
  let recording: AbortController | undefined;
  const loader = new Loader(card, (): Action =>
    recording ? ['Stop', () => stop()] : ['Record', start],
  );

  function open(file: File): void {
    const load = async ({ signal }: { signal: AbortSignal }): Promise<string> => {
      const samples = await decodeAudio(file);
      signal.throwIfAborted();
      URL.revokeObjectURL(player.src);
      Object.assign(player, { src: URL.createObjectURL(file), hidden: false });
      onAudio(file.name, samples);
      return `${file.name}, ${formatClock(samples.length / SAMPLE_RATE)}`;
    };
    void loader.run(load, { ownFiles: true });
  }

  function stop(reason?: 'discard'): void {
    recording?.abort(reason);
    recording = undefined;
    clock.textContent = '';
    loader.showAction();
  }

  async function start(): Promise<void> {
    const own = (recording = new AbortController());
    player.pause();
    loader.rest();
    clock.textContent = 'Waiting for the microphone…';
    try {
      const file = await record(own.signal, (seconds) => {
        clock.textContent = `Recording: ${formatClock(seconds)}`;
      });
      if (file && own.signal.reason !== 'discard') open(file);
    } catch (error) {
      if (!own.signal.aborted) loader.fail(messageOf(error));
    } finally {
      if (recording === own) stop();
    }
  }

  onFiles(view, ([file]) => {
    stop('discard');
    open(file);
  });
  // The microphone is never left on out of sight.
  addEventListener('hashchange', () => stop());
  view.addEventListener('input', () => loader.dismiss());
}
