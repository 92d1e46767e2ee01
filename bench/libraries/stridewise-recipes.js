/** @import { Recipe } from '../types.js' */
import * as sw from 'stridewise';
import { detect } from '../../examples/recipes/detection.js';
import { embed, nearest } from '../../examples/recipes/embedding.js';
import { logMel as features } from '../../examples/recipes/log-mel.js';
import { sample } from '../../examples/recipes/sampling.js';
import { cutOut, toInput } from '../../examples/recipes/segmentation.js';

/** @type {Recipe} */
export const detection = ([output], options) => ({ run: () => [detect(output.data, options)] });

/** @type {Recipe} */
export const sampling = ([{ data, shape }], options) => ({
  run: () => [Int32Array.of(sample(data, shape[2], options))],
});

/** @type {Recipe} */
export function embedding([states, mask, { data, shape }], { k }) {
  const corpus = sw.scope(() => sw.tensor(data, { shape }).normalize());
  return {
    run: () => Object.values(nearest(corpus, embed(states.data, mask.data), k)),
    close: () => corpus.dispose(),
  };
}

/** @type {Recipe} */
export function segmentation([{ data, shape }, scores], options) {
  const image = { data, height: shape[0], width: shape[1] };
  return { run: () => [toInput(image, options.size), cutOut(image, scores.data, options).data] };
}

/** @type {Recipe} */
export const logMel = ([{ data }]) => ({ run: () => [features(data)] });
