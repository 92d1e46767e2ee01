import * as sw from 'stridewise';
import { formatCount, formatList } from '../shared/format.js';
import { isSmall, type Ports, type Settings } from './sizes.js';

/** What the page must make up to run the model, as words for a request; or nothing. */
export function guesses(inputs: Ports, { values }: Settings): string {
  const namesOf = (test: (type: sw.TensorType, name: string) => boolean): string =>
    Object.keys(inputs)
      .filter((name) => test(inputs[name], name))
      .map((name, i) => (i < 3 ? name : '…'))
      .slice(0, 4)
      .join(', ');
  const open = namesOf(({ shape }) => !shape?.every((size) => typeof size === 'number'));
  const zeros = namesOf((type, name) => isSmall(type) && !values.has(name));
  return [open && `the sizes of ${open}`, zeros && `the value of ${zeros}`]
    .filter(Boolean)
    .join(' and ');
}

function guessShape(
  declared: readonly sw.Dimension[],
  count: number,
  guess: (size: sw.Dimension) => number,
): number[] {
  const open = declared.filter((size) => typeof size !== 'number').length;
  const known = declared.reduce<number>((n, size) => (typeof size === 'number' ? n * size : n), 1);
  return declared.map((size, axis) => {
    if (typeof size === 'number') return size;
    if (axis === 0 && open > 1) return 1;
    // A list of values tells the size that is left.
    if (count > 1) return Math.ceil(count / known);
    return axis === 0 ? 1 : guess(size);
  });
}

/** The visitor's values, and zeros for the rest. An open size that is not the batch becomes `openSize`. */
export function makeFeeds(
  inputs: Ports,
  { values }: Settings,
  openSize: number,
): Record<string, sw.Tensor> {
  const batches = new Set(Object.values(inputs).map(({ shape }) => shape?.[0]));
  const guess = (size: sw.Dimension): number =>
    typeof size === 'string' && batches.has(size) ? 1 : openSize;
  const feeds = Object.entries(inputs).map(([name, { dtype, shape }]) => {
    if (!shape) throw new Error(`The model does not say how many axes ${name} has.`);
    const given = values.get(name) ?? [0];
    const sizes = guessShape(shape, given.length, guess);
    if (given.length === 1) return [name, sw.full(sizes, given[0], { dtype })];
    const size = sizes.reduce((product, side) => product * side, 1);
    if (size !== given.length) {
      throw new Error(`${name} takes ${formatCount(size, 'value')}, not ${given.length}.`);
    }
    return [name, sw.tensor(given, { shape: sizes, dtype })];
  });
  return Object.fromEntries(feeds);
}

/** As in `zeros of shape [1, 576], with sr = 16000`. */
export function describeFeeds(feeds: Record<string, sw.Tensor>, { values }: Settings): string {
  const zeros = Object.entries(feeds).filter(([name]) => !values.has(name));
  const shapes = [...new Set(zeros.map(([, { shape }]) => formatList(shape)))].join(', ');
  const given = [...values].map(([name, list]) => `${name} = ${list.join(' ')}`).join(', ');
  return [shapes && `zeros of shape ${shapes}`, given].filter(Boolean).join(', with ');
}
