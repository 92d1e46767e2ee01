// Where all-MiniLM-L6-v2 comes from, and where it is kept between visits.

/** A build may name a mirror of the repository. */
const REPOSITORY: string =
  import.meta.env.VITE_MODEL_URL ?? 'https://huggingface.co/Xenova/all-MiniLM-L6-v2/resolve/main/';
const CACHE = 'stridewise-models';

export const WEIGHTS = { int8: 'onnx/model_quantized.onnx', float32: 'onnx/model.onnx' };
export type Precision = keyof typeof WEIGHTS;

const urlOf = (path: string): URL => new URL(REPOSITORY + path, location.href);

/** A private window, a plain HTTP origin or a full disk has no cache, which only costs a download. */
async function inCache<T>(use: (cache: Cache) => Promise<T>): Promise<T | undefined> {
  try {
    return await use(await caches.open(CACHE));
  } catch {
    return undefined;
  }
}

export const isSaved = async (path: string): Promise<boolean> =>
  Boolean(await inCache((cache) => cache.match(urlOf(path))));

export const forgetSaved = (): Promise<unknown> => inCache(() => caches.delete(CACHE));

async function download(url: URL): Promise<Response> {
  const response = await fetch(url).catch(() => {
    throw new Error(`${url.host} could not be reached.`);
  });
  if (!response.ok) throw new Error(`${url.href} answered with HTTP ${response.status}.`);
  return response;
}

/** Reads a file of the repository. It is kept only while `read` accepts it, so a retry can help. */
export async function readFromHub<T>(
  path: string,
  read: (response: Response) => Promise<T>,
): Promise<T> {
  const url = urlOf(path);
  const saved = await inCache((cache) => cache.match(url));
  const response = saved ?? (await download(url));
  const copy = saved ? undefined : response.clone();
  try {
    const result = await read(response);
    if (copy) await inCache((cache) => cache.put(url, copy));
    return result;
  } catch (error) {
    await inCache((cache) => cache.delete(url));
    throw error;
  }
}
