/** @import { DType, Input, Values } from '../types.js' */

/**
 * Gives a model's feeds for each call: always the same, or the same elements in each of `shapes` in turn.
 * @template Feed
 * @param {readonly string[]} names
 * @param {Input[]} inputs
 * @param {number[][] | undefined} shapes
 * @param {(dtype: DType, data: Values, shape: number[]) => Feed} toFeed
 * @returns {() => Record<string, Feed>}
 */
export function feedsInTurn(names, inputs, shapes, toFeed) {
  const all = (shapes ?? [undefined]).map((given) =>
    Object.fromEntries(
      inputs.map(({ dtype, data, shape }, i) => [names[i], toFeed(dtype, data, given ?? shape)]),
    ),
  );
  let turn = 0;
  return () => all[turn++ % all.length];
}
