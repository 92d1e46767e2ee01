// Files that are kept between visits, each under a URL. A folder is the start of such URLs.
import { nameIn } from './hub.js';

/** A private window or a plain HTTP origin has no cache, and a disk may be full. */
async function inCache<T>(use: (cache: Cache) => Promise<T>): Promise<T | undefined> {
  try {
    return await use(await caches.open('stridewise-models'));
  } catch {
    return undefined;
  }
}

/** For the visitor's own files. Nothing is ever fetched from it. */
export const ownFolder = (view: string): string => new URL(`own/${view}/`, location.href).href;

/** Gives whether the file could be kept. */
export async function save(url: string, file: File): Promise<boolean> {
  const response = new Response(file, { headers: { 'content-length': String(file.size) } });
  return (await inCache((cache) => cache.put(url, response).then(() => true))) ?? false;
}

export const readSaved = (url: string): Promise<File | undefined> =>
  inCache(async (cache) => {
    const blob = await (await cache.match(url))?.blob();
    return blob && new File([blob], nameIn(url), { type: blob.type });
  });

/** In the order in which they were saved. */
export async function listSaved(...folders: string[]): Promise<{ url: string; bytes: number }[]> {
  const listed = await inCache(async (cache) => {
    const urls = (await cache.keys())
      .map(({ url }) => url)
      .filter((url) => folders.some((folder) => url.startsWith(folder)));
    const sizeOf = async (url: string): Promise<number> =>
      Number((await cache.match(url))?.headers.get('content-length'));
    return Promise.all(urls.map(async (url) => ({ url, bytes: await sizeOf(url) })));
  });
  return listed ?? [];
}

export async function readFolder(folder: string): Promise<File[]> {
  const files = await Promise.all((await listSaved(folder)).map(({ url }) => readSaved(url)));
  return files.filter((file) => file !== undefined);
}

/** Takes folders, or single files. */
export async function forget(...folders: string[]): Promise<void> {
  for (const { url } of await listSaved(...folders)) await inCache((cache) => cache.delete(url));
}

/** Makes these the folder's only files, or else leaves it empty and gives false. */
export async function saveFolder(folder: string, files: File[]): Promise<boolean> {
  await forget(folder);
  for (const file of files) {
    if (await save(folder + encodeURIComponent(file.name), file)) continue;
    await forget(folder);
    return false;
  }
  return true;
}
