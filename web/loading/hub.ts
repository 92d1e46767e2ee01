// The models that the demo takes from the Hugging Face hub, and the download of one file.

/** A build may name a mirror. */
const HUB = new URL(import.meta.env.VITE_HUB_URL ?? 'https://huggingface.co/', location.href);

/** A connection that brings nothing for this long is given up. */
const STALL_SECONDS = 30;

export interface HubFiles {
  folder: string;
  /** Bytes by path, so that the whole can be announced before its parts are asked for. */
  sizes: Record<string, number>;
}

export const MINILM_FOLDER = `${HUB}Xenova/all-MiniLM-L6-v2/resolve/main/`;
export const MINILM_TOKENIZER = { 'tokenizer.json': 711_661 };
export const MINILM_WEIGHTS = {
  int8: { 'onnx/model_quantized.onnx': 22_972_370 },
  float32: { 'onnx/model.onnx': 90_387_606 },
};

export const WHISPER: HubFiles = {
  folder: `${HUB}Xenova/whisper-tiny/resolve/main/`,
  sizes: {
    'config.json': 2248,
    'generation_config.json': 3716,
    'preprocessor_config.json': 339,
    'tokenizer_config.json': 282_683,
    'tokenizer.json': 2_480_466,
    'onnx/encoder_model_quantized.onnx': 10_124_910,
    'onnx/decoder_model_merged_quantized.onnx': 30_727_765,
  },
};

export const nameIn = (url: string): string =>
  decodeURIComponent(url.slice(url.lastIndexOf('/') + 1));

/** Rejects with a message for the visitor, which names the file. */
export async function download(
  url: string,
  signal: AbortSignal,
  onProgress: (bytes: number) => void,
): Promise<File> {
  const name = nameIn(url);
  const request = new AbortController();
  const abort = (): void => request.abort();
  signal.throwIfAborted();
  signal.addEventListener('abort', abort);
  let stall = setTimeout(abort, 1000 * STALL_SECONDS);
  const failing = (what: string) => (): never => {
    const stalled = `${HUB.host} sent nothing of ${name} for ${STALL_SECONDS} seconds.`;
    throw new Error(request.signal.aborted ? stalled : what);
  };
  try {
    const response = await fetch(url, { signal: request.signal, cache: 'no-store' }).catch(
      failing(`${HUB.host} could not be reached for ${name}.`),
    );
    if (!response.ok || !response.body) {
      throw new Error(`${HUB.host} answered with HTTP ${response.status} for ${name}.`);
    }
    const reader = response.body.getReader();
    const chunks: BlobPart[] = [];
    for (let bytes = 0; ;) {
      const { value } = await reader.read().catch(failing(`The download of ${name} was cut off.`));
      if (!value) break;
      clearTimeout(stall);
      stall = setTimeout(abort, 1000 * STALL_SECONDS);
      chunks.push(value);
      onProgress((bytes += value.length));
    }
    const file = new File(chunks, name);
    if (/^\s*</.test(await file.slice(0, 64).text())) {
      throw new Error(`A web page came in place of ${name}. The network may want you to sign in.`);
    }
    return file;
  } finally {
    clearTimeout(stall);
    signal.removeEventListener('abort', abort);
    abort();
  }
}
