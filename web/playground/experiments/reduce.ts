import * as sw from 'stridewise';
import { formatList } from '../../shared/format.js';
import { reduceChannels, reduceColumns, reduceRows } from '../loops/reduce.js';
import type { ReduceSettings } from '../settings.js';
import { bytesOf, type Experiment } from './experiment.js';

export function reduce(image: sw.Tensor, { op, axes }: ReduceSettings): Experiment {
  const rgb = image.at('..., :3').copy();
  return {
    given: [`const rgb = image.at('..., :3').copy();`],
    line: `sw.reduce(rgb, '${op}', { axes: ${formatList(axes)}, keepdims: true })`,
    run: () => sw.reduce(rgb, op, { axes, keepdims: true }),
    prepareLoop() {
      const pixels = bytesOf(rgb);
      const loop = axes.includes(2)
        ? reduceChannels
        : axes.includes(1)
          ? reduceColumns
          : reduceRows;
      return (out) => loop(pixels, op, out);
    },
  };
}
