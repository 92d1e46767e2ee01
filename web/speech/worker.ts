// transformers.js as it is published. The alias in vite.config.js is all that puts it on stridewise.
import * as sw from 'stridewise';
import { explain } from '../shared/explain.js';
import { serve } from '../shared/worker-server.js';
import {
  env,
  pipeline,
  TextStreamer,
  type AutomaticSpeechRecognitionPipeline,
} from '../transformers/index.js';
import { SAMPLE_RATE } from './audio.js';
import { drawSpectrogram } from './spectrogram.js';

export type News = { spectrogram: ImageData } | { words: string };

const SAMPLES_PER_FRAME = 160;

/** More than anyone speaks, so that it only ends a model that has begun to repeat itself. */
const mostTokens = (seconds: number): number => Math.round(20 + 14 * seconds);

let transcriber: AutomaticSpeechRecognitionPipeline;

/** The page has the files already, so that every view downloads and saves in one way. */
function offer(files: File[]): void {
  env.useBrowserCache = env.allowLocalModels = false;
  env.fetch = async (url) => {
    const file = files.find(({ name }) => String(url).endsWith(`/${name}`));
    return file
      ? new Response(file, { headers: { 'content-length': String(file.size) } })
      : new Response(null, { status: 404 });
  };
}

/** The wasm file as it came to this worker. */
function runtimeDownload(): { bytes: number; isCompressed: boolean } {
  const entries = performance.getEntriesByType('resource') as PerformanceResourceTiming[];
  const wasm = entries.find(({ name }) => new URL(name).pathname.endsWith('.wasm'));
  const { encodedBodySize = 0, decodedBodySize = 0 } = wasm ?? {};
  return { bytes: encodedBodySize, isCompressed: encodedBodySize < decodedBodySize };
}

const methods = {
  async open(files: File[]) {
    offer(files);
    try {
      transcriber = await pipeline('automatic-speech-recognition', 'Xenova/whisper-tiny', {
        dtype: 'q8',
      });
    } catch (cause) {
      throw new Error(`Whisper could not be started. ${explain(cause)}`, { cause });
    }
  },

  /** Of 30 seconds at most. */
  async transcribe(
    { samples, language }: { samples: Float32Array; language: string },
    report: (news: News) => void,
  ) {
    try {
      const { data, dims } = (await transcriber.processor(samples)).input_features;
      const frames = Math.ceil(samples.length / SAMPLES_PER_FRAME);
      report({ spectrogram: drawSpectrogram(data, dims, frames) });

      const start = performance.now();
      const { text } = await transcriber(samples, {
        language,
        max_new_tokens: mostTokens(samples.length / SAMPLE_RATE),
        streamer: new TextStreamer(transcriber.tokenizer, {
          skip_prompt: true,
          callback_function: (words: string) => report({ words }),
        }),
      });
      const ms = performance.now() - start;
      return { text, ms, threads: sw.engine().threads, runtime: runtimeDownload() };
    } catch (cause) {
      throw new Error(`The transcription failed. ${explain(cause)}`, { cause });
    }
  },
};

export type SpeechApi = typeof methods;
export type Transcribed = Awaited<ReturnType<SpeechApi['transcribe']>>;

serve(methods);
