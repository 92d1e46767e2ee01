// Turns whatever names or holds a model's file into a source.

import { openLocalFile } from '#platform';
import { refuse } from '../base/arguments.js';
import { showCause, showLocation, tagOf, TensorError } from '../base/errors.js';
import { MAX_DOWNLOAD_BYTES } from '../base/limits.js';
import type { OpenedFile, Source } from '../base/source.js';
import { asBytes, sourceOfChunks } from './sources.js';

/** A file: its bytes, a URL, a response or a blob; in Node also a path. */
export type FileLike = ArrayBufferLike | ArrayBufferView | string | URL | Response | Blob;

/** How much of a file has arrived. */
export interface LoadProgress {
  /** Bytes so far. */
  loaded: number;
  /** Bytes in all. It is `undefined` until the end if the server does not say. */
  total: number | undefined;
}

export interface Watchers {
  signal?: AbortSignal;
  onProgress?: (progress: LoadProgress) => void;
}

/** Gives the failures of the network and the file system our code and the file's name. */
export function unreadable(name: string, cause: unknown, location?: string | URL): TensorError {
  if (cause instanceof TensorError) return cause;
  return new TensorError('model', `cannot read ${name}: ${showCause(cause, location)}`, { cause });
}

async function readStream(
  name: string,
  stream: ReadableStream<Uint8Array>,
  expected: number | undefined,
  { signal, onProgress }: Watchers,
): Promise<Source> {
  const reader = stream.getReader();
  const cancel = (): void => void reader.cancel().catch(() => undefined);
  signal?.addEventListener('abort', cancel);
  try {
    const chunks: Uint8Array[] = [];
    for (let loaded = 0; ;) {
      if (Math.max(loaded, expected ?? 0) > MAX_DOWNLOAD_BYTES) {
        const limit = `${String(MAX_DOWNLOAD_BYTES)} bytes`;
        throw new TensorError('memory', `${name} is larger than the limit of ${limit}`);
      }
      signal?.throwIfAborted();
      const { done, value } = await reader.read().catch((error: unknown) => {
        throw unreadable(name, error);
      });
      if (done) return sourceOfChunks(chunks);
      chunks.push(asBytes(value) ?? refuse('each chunk of a stream', 'bytes', value));
      loaded += value.byteLength;
      // A compressed response gives its compressed length, and CORS may hide that it is one.
      if (expected !== undefined && loaded > expected) expected = undefined;
      if (loaded !== expected) onProgress?.({ loaded, total: expected });
    }
  } finally {
    signal?.removeEventListener('abort', cancel);
    cancel();
  }
}

function readResponse(response: Response, watchers: Watchers): Promise<Source> | Source {
  const name = showLocation(response.url) || 'the response';
  if (!response.ok) {
    void response.body?.cancel().catch(() => undefined);
    throw unreadable(
      name,
      new Error(`HTTP ${String(response.status)} ${response.statusText}`.trim()),
    );
  }
  if (response.bodyUsed || response.body?.locked) {
    throw unreadable(name, new Error('its body has been read already'));
  }
  if (!response.body) return sourceOfChunks([]);
  const { headers } = response;
  const length = headers.has('content-encoding') ? 0 : Number(headers.get('content-length'));
  return readStream(name, response.body, length > 0 ? length : undefined, watchers);
}

async function openLocation(location: string | URL, watchers: Watchers): Promise<OpenedFile> {
  let response: Response;
  try {
    const local = openLocalFile(location);
    if (local) return local;
    response = await fetch(location, { signal: watchers.signal });
  } catch (error) {
    throw unreadable(showLocation(location), error, location);
  }
  return readResponse(response, watchers);
}

/** Reports progress on the way, but not the end. */
export async function openFile(
  role: string,
  file: unknown,
  watchers: Watchers,
): Promise<OpenedFile> {
  const bytes = asBytes(file);
  if (bytes) return sourceOfChunks([bytes]);
  switch (tagOf(file)) {
    case 'String':
    case 'URL':
      return { ...(await openLocation(file as string | URL, watchers)), location: String(file) };
    case 'Response': {
      const source = await readResponse(file as Response, watchers);
      return { ...source, location: (file as Response).url };
    }
    case 'Blob':
    case 'File':
      return readStream('the blob', (file as Blob).stream(), (file as Blob).size, watchers);
    default:
      return refuse(role, 'bytes, a URL, a path, a Response or a Blob', file);
  }
}

/** Gives what the file system throws our code. */
export function reportingFailures(name: string, open: () => Source): Source {
  const attempt = <T>(step: () => T): T => {
    try {
      return step();
    } catch (error) {
      throw unreadable(name, error);
    }
  };
  const source = attempt(open);
  return {
    size: source.size,
    read: (offset, target) => attempt(() => source.read(offset, target)),
  };
}
