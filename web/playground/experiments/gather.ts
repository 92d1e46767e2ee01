import * as sw from 'stridewise';
import { gatherLoop } from '../loops/gather.js';
import type { GatherSettings } from '../settings.js';
import { bytesOf, type Experiment } from './experiment.js';

/** For each pixel, the position on `axis` to take it from; and the code that says so. */
function sources(
  image: sw.Tensor,
  { pattern, axis, amount }: GatherSettings,
): [sw.Tensor, string[]] {
  if (pattern === 'sort') {
    return [
      image.mean({ axis: 2, keepdims: true }).argsort({ axis }),
      [`const from = image.mean({ axis: 2, keepdims: true }).argsort({ axis: ${axis} });`],
    ];
  }
  const [height, width] = image.shape;
  const [y, x] = [sw.arange(height).reshape([-1, 1, 1]), sw.arange(width).reshape([-1, 1])];
  const [along, across] = axis === 0 ? [y, x] : [x, y];
  const [alongName, acrossName] = axis === 0 ? 'yx' : 'xy';
  const last = image.shape[axis] - 1;
  const [shift, shiftCode] =
    pattern === 'ripple'
      ? [
          across.divide(18).sin().multiply(amount),
          `${acrossName}.divide(18).sin().multiply(${amount})`,
        ]
      : [along.remainder(2 * amount), `${alongName}.remainder(${2 * amount})`];
  return [
    along.add(shift).clip(0, last).astype('int32'),
    [
      `const y = sw.arange(${height}).reshape([-1, 1, 1]), x = sw.arange(${width}).reshape([-1, 1]);`,
      `const from = ${alongName}.add(${shiftCode}).clip(0, ${last}).astype('int32');`,
    ],
  ];
}

export function gather(image: sw.Tensor, settings: GatherSettings): Experiment {
  const { axis } = settings;
  const [from, given] = sources(image, settings);
  const indices = from.broadcastTo(image.shape).copy();
  return {
    given: [...given, 'const indices = from.broadcastTo(image.shape).copy();'],
    line: `sw.gatherElements(image, indices, { axis: ${axis} })`,
    run: () => sw.gatherElements(image, indices, { axis }),
    prepareLoop() {
      const pixels = bytesOf(image);
      const positions = indices.toTypedArray() as Int32Array;
      const rowLength = image.shape[1] * 4;
      return (out) => gatherLoop(pixels, positions, rowLength, axis, out);
    },
  };
}
