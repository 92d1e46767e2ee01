import { bar, element, find } from '../shared/dom.js';
import { formatList, formatTime } from '../shared/format.js';
import { highlight } from '../shared/highlight.js';
import copy from './loops/copy.ts?raw';
import gather from './loops/gather.ts?raw';
import reduce from './loops/reduce.ts?raw';
import select from './loops/select.ts?raw';
import type { Race } from './race.js';
import type { Settings } from './settings.js';
import type { PlaygroundApi } from './worker.js';

const LOOP_SOURCES = { index: copy, slice: copy, gather, reduce, select };

/** Below this width, pixels are shown as sharp squares. */
const PIXELATED_BELOW = 320;

/** A picture that is this many times as long as it is thick is stretched to fill the frame. */
const LINE_RATIO = 12;

export function paint(canvas: HTMLCanvasElement, pixels: ImageData | undefined): void {
  const { width = 0, height = 0 } = pixels ?? {};
  Object.assign(canvas, { width, height });
  const [short, long] = [Math.min(width, height), Math.max(width, height)];
  const isLine = short === 1 || long > LINE_RATIO * short;
  canvas.classList.toggle('line', isLine);
  canvas.classList.toggle('pixelated', isLine || long < PIXELATED_BELOW);
  if (pixels) canvas.getContext('2d')?.putImageData(pixels, 0, 0);
}

export function showResult(
  root: HTMLElement,
  { operator }: Settings,
  { given, line, dtype, shape, values, picture }: ReturnType<PlaygroundApi['draw']>,
): void {
  paint(find(root, 'canvas'), picture);
  find(root, '.shape').textContent = `${dtype} ${formatList(shape)}`;
  find(root, '.values').textContent = picture ? values : 'no elements';
  find(root, '.given').replaceChildren(...highlight(given.join('\n')));
  find(root, '.line-of-code').replaceChildren(...highlight(line));
  find(root, '.loop-source').replaceChildren(...highlight(LOOP_SOURCES[operator]));
}

/** Without a race, shows that there is nothing to time. */
export function showRace(root: HTMLElement, race: Race | undefined): void {
  const { libraryMs = 0, loopMs = 0 } = race ?? {};
  const slower = Math.max(libraryMs, loopMs);
  const lane = (name: string, ms: number, kind: string): HTMLElement[] => [
    element('span', {}, name),
    bar(ms / slower, kind),
    element('span', { className: 'number' }, race ? formatTime(ms) : '–'),
  ];
  find(root, '.lanes').replaceChildren(
    ...lane('stridewise', libraryMs, ''),
    ...lane('Plain JS', loopMs, 'muted'),
  );
  const ratio = slower / Math.min(libraryMs, loopMs);
  const verdict =
    ratio < 1.1 ? 'A tie' : `${ratio.toFixed(1)}× ${libraryMs < loopMs ? 'faster' : 'slower'}`;
  const check = race?.agree ? 'Same result, byte for byte' : 'The results differ';
  find(root, '.verdict strong').textContent = race ? verdict : '–';
  find(root, '.verdict small').textContent = race ? check : 'Nothing to time';
}
