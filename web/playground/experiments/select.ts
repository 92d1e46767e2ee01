import * as sw from 'stridewise';
import { selectLoop } from '../loops/select.js';
import type { SelectSettings } from '../settings.js';
import { bytesOf, type Experiment } from './experiment.js';

const OTHERS: Record<SelectSettings['otherwise'], [string, (image: sw.Tensor) => sw.Tensor]> = {
  dimmed: [
    `image.multiply([0.2, 0.2, 0.3, 1]).astype('uint8')`,
    (image) => image.multiply([0.2, 0.2, 0.3, 1]).astype('uint8'),
  ],
  flipped: [`image.at('::-1').copy()`, (image) => image.at('::-1').copy()],
  clear: [
    `sw.zeros(image.shape, { dtype: 'uint8' })`,
    (image) => sw.zeros(image.shape, { dtype: 'uint8' }),
  ],
};

export function select(image: sw.Tensor, { threshold, otherwise }: SelectSettings): Experiment {
  const [otherCode, makeOther] = OTHERS[otherwise];
  const level = image.at('..., :3').mean({ axis: 2, keepdims: true });
  const bright = level.greater(threshold).broadcastTo(image.shape).copy();
  const other = makeOther(image);
  return {
    given: [
      `const level = image.at('..., :3').mean({ axis: 2, keepdims: true });`,
      `const bright = level.greater(${threshold}).broadcastTo(image.shape).copy();`,
      `const other = ${otherCode};`,
    ],
    line: 'sw.select(bright, image, other)',
    run: () => sw.select(bright, image, other),
    prepareLoop() {
      const [mask, a, b] = [bright, image, other].map(bytesOf);
      return (out) => selectLoop(mask, a, b, out);
    },
  };
}
