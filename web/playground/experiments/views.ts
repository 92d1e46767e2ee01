// Indexing and slicing. Both give views, which take no time, so the timed line also copies.
import * as sw from 'stridewise';
import { formatList } from '../../shared/format.js';
import { copyLoop, type Offsets } from '../loops/copy.js';
import type { IndexSettings, SliceSettings } from '../settings.js';
import { bytesOf, type Experiment } from './experiment.js';

type Pick = (x: sw.Tensor) => sw.Tensor;

/** Where `pick` reads, found by applying it to the positions, so that the loop needs no parser. */
function offsetsOf(pick: Pick, image: sw.Tensor): Offsets {
  const picked = pick(sw.arange(image.size).reshape(image.shape));
  const [height = 1, width = 1] = picked.shape.filter((size) => size !== 1);
  const positions = picked.reshape([height, width, -1]);
  const rows = positions.at(':, :1, :1');
  const columns = positions.at(':1, :, :1').subtract(rows.at(0));
  const channels = positions.at(':1, :1, :').subtract(rows.at(0));
  const list = (x: sw.Tensor): Int32Array => x.toTypedArray() as Int32Array;
  // Lists of lists in an expression can pick positions that are no such sum.
  return rows.add(columns).add(channels).equal(positions).all().item()
    ? { rows: list(rows), columns: list(columns), channels: list(channels) }
    : { rows: Int32Array.of(0), columns: list(positions), channels: Int32Array.of(0) };
}

/** A row or a column of pixels has lost an axis, and would otherwise be drawn as a grey sliver. */
function restoreAxes(pick: Pick, image: sw.Tensor, result: sw.Tensor): sw.Tensor {
  if (result.ndim > 2 || result.size <= 1) return result;
  const positionsOn = (axis: number): sw.Tensor => {
    const shape = image.shape.map((size, i) => (i === axis ? size : 1));
    return pick(sw.arange(image.shape[axis]).reshape(shape).broadcastTo(image.shape));
  };
  const changes = (x: sw.Tensor, first: string): boolean => !x.equal(x.at(first)).all().item();
  const channels = changes(positionsOn(2), '..., :1') ? result.shape[result.ndim - 1] : 1;
  if (channels === 1 && result.ndim === 2) return result;
  const isColumn = changes(positionsOn(0), ':1');
  return result.reshape(isColumn ? [-1, 1, channels] : [1, -1, channels]);
}

function copying(image: sw.Tensor, code: string, pick: Pick): Experiment {
  return {
    given: [],
    line: `${code}.copy()`,
    run: () => pick(image).copy(),
    arrange: (result) => restoreAxes(pick, image, result),
    prepareLoop() {
      const pixels = bytesOf(image);
      const offsets = offsetsOf(pick, image);
      return (out) => copyLoop(pixels, offsets, out);
    },
  };
}

export function index(image: sw.Tensor, { expression }: IndexSettings): Experiment {
  return copying(image, `image.at('${expression}')`, (x) => x.at(expression));
}

export function slice(image: sw.Tensor, { lower, upper, strides }: SliceSettings): Experiment {
  const bounds = `lower: ${formatList(lower)}, upper: ${formatList(upper)}, strides: ${formatList(strides)}`;
  return copying(image, `sw.slice(image, { ${bounds} })`, (x) =>
    sw.slice(x, { lower, upper, strides }),
  );
}
