// The card that gets the image: the generated scene, or the visitor's file.
import { onFiles } from '../loading/files.js';
import { Loader } from '../loading/loader.js';
import { ownFolder, readFolder } from '../loading/saved-files.js';
import { Store } from '../loading/store.js';
import { find, setHidden } from '../shared/dom.js';
import { formatList } from '../shared/format.js';
import type { WorkerClient } from '../shared/worker-client.js';
import { decodeImage } from './decode.js';
import { paint } from './result.js';
import { drawScene } from './scene.js';
import type { PlaygroundApi } from './worker.js';

const OWN_FOLDER = ownFolder('playground');

/** Calls `onOpened` when the worker has taken an image. Until then the last one stays. */
export function mountSourceCard(
  view: HTMLElement,
  worker: WorkerClient<PlaygroundApi>,
  onOpened: (shape: readonly number[]) => void,
): void {
  const card = find(view, '.source');
  const picker = find(card, 'input');
  const loader = new Loader(card);
  const store = new Store(card, [OWN_FOLDER], () => picker.focus());

  function open(file: File | undefined, { isSaved = false } = {}): void {
    const load = async ({ signal }: { signal: AbortSignal }): Promise<string> => {
      const { pixels, remark } = file
        ? await decodeImage(file)
        : { pixels: drawScene(), remark: '' };
      const shape = await worker.open(pixels, signal);
      paint(find(card, 'canvas'), pixels);
      find(card, '.shape').textContent = `uint8 ${formatList(shape)}`;
      setHidden(find(card, '.reset'), !file, picker);
      if (!isSaved) store.keep(OWN_FOLDER, file ? [file] : []);
      onOpened(shape);
      return remark;
    };
    void loader.run(load, { ownFiles: Boolean(file) });
  }

  onFiles(view, ([file]) => open(file));
  find(card, '.reset').onclick = () => open(undefined);
  find(view, 'form').addEventListener('input', () => {
    // After a failed first load, any edit is a wish to try again.
    if (!worker.isOpen && card.dataset.state !== 'loading') start();
    else loader.dismiss();
  });
  const start = (): unknown =>
    readFolder(OWN_FOLDER).then(([file]) => open(file, { isSaved: true }));
  start();
}
