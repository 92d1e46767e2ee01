import { WHISPER } from '../loading/hub.js';
import { Loader, type Action } from '../loading/loader.js';
import { Store } from '../loading/store.js';
import { element, find, onEdit, setHidden, showError, valueOf } from '../shared/dom.js';
import { formatClock, messageOf } from '../shared/format.js';
import { highlight } from '../shared/highlight.js';
import { latestOnly } from '../shared/latest-only.js';
import { keepForm } from '../shared/remember.js';
import { Stopped, WorkerClient } from '../shared/worker-client.js';
import { mountAudioCard } from './audio-card.js';
import { SAMPLE_RATE } from './audio.js';
import { cutIntoPieces, type Piece } from './pieces.js';
import { Transcript } from './transcript.js';
import './view.css';
import markup from './view.html?raw';
import type { SpeechApi } from './worker.js';

const CODE = `// vite.config.js: the only change to the app
plugins: [vitePlugin()] // from 'stridewise/ort/plugins'

const transcribe = await pipeline('automatic-speech-recognition', 'Xenova/whisper-tiny');
const { text } = await transcribe(samples, { language });`;

/** Those that the smallest Whisper is of some use for. */
const LANGUAGES = 'en ar ca zh nl fr de id it ja ko pl pt ru es sv tr uk vi'.split(' ');

function mountModelCard(
  card: HTMLElement,
  worker: WorkerClient<SpeechApi>,
  onChange: () => void,
): void {
  let isSaved = false;
  const loader = new Loader(card, (): Action => {
    if (worker.isOpen) return ['Unload', unload];
    return [isSaved ? 'Load model' : 'Download model', load];
  });
  const store = new Store(card, [WHISPER.folder], () => {
    find(card, '.action').focus();
    void checkSaved();
  });

  async function checkSaved(): Promise<void> {
    isSaved = await store.has(WHISPER);
    loader.showAction();
  }

  function load(): void {
    void loader.run(async (attempt) => {
      await store.fetch(WHISPER, attempt, (files) => worker.open(files, attempt.signal));
      onChange();
      return 'whisper-tiny is ready.';
    });
  }

  function unload(): void {
    worker.stop();
    loader.rest('');
    void checkSaved();
  }

  void checkSaved().then(() => isSaved && load());
}

export function mountSpeech(view: HTMLElement): void {
  view.innerHTML = markup;
  const form = find<HTMLFormElement>(view, '.language');
  const results = find(view, '.transcript');
  const stopButton = find(results, '.stop');
  const transcript = new Transcript(results);
  const worker = new WorkerClient<SpeechApi>(
    () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
  );
  let audio: { name: string; pieces: Piece[] } | undefined;
  let isStopped = false;

  async function transcribe(pieces: Piece[], isCurrent: () => boolean): Promise<void> {
    const language = valueOf(form, 'language');
    let [seconds, ms] = [0, 0];
    for (const [i, { startSeconds, samples }] of pieces.entries()) {
      if (!isCurrent()) return;
      if (isStopped) return transcript.remark(`Stopped at ${formatClock(startSeconds)}.`);
      transcript.remark(
        `Transcribing${pieces.length > 1 ? ` part ${i + 1} of ${pieces.length}` : ''}…`,
      );
      setHidden(stopButton, i === pieces.length - 1, results);
      const show = transcript.addPiece(startSeconds, language);
      const result = await worker.call('transcribe', { samples, language }, show);
      show(result);
      transcript.showFigures((seconds += samples.length / SAMPLE_RATE), (ms += result.ms), result);
    }
    transcript.remark(transcript.hasWords ? '' : 'Whisper heard no words.');
  }

  const update = latestOnly(results, async (isCurrent) => {
    if (!audio) return transcript.clear('Record something, or choose an audio file.');
    const { name, pieces } = audio;
    if (pieces.length === 0)
      return transcript.clear(`${name} holds only silence or a steady noise.`);
    if (!worker.isOpen)
      return transcript.clear(`${name} is waiting for the model. Load that next.`);
    transcript.clear();
    isStopped = false;
    try {
      await transcribe(pieces, isCurrent);
    } catch (error) {
      transcript.remark(error instanceof Stopped ? 'Stopped: the model was unloaded.' : '');
      if (!(error instanceof Stopped)) showError(find(results, '.error'), messageOf(error));
    } finally {
      setHidden(stopButton, true, results);
    }
  });

  const names = new Intl.DisplayNames('en', { type: 'language' });
  const options = LANGUAGES.map((value) => element('option', { value }, names.of(value) ?? value));
  find(form, 'select').append(...options);
  keepForm('speech', form);
  onEdit(form, update);
  find(view, '.code').append(...highlight(CODE));
  stopButton.onclick = () => {
    isStopped = true;
    setHidden(stopButton, true, results);
    transcript.remark('Stopping after this part…');
  };
  mountModelCard(find(view, '.model'), worker, update);
  mountAudioCard(view, (name, samples) => {
    audio = { name, pieces: cutIntoPieces(samples) };
    update();
  });
  update();
}
