// The recipes of examples/recipes, from typed arrays to typed arrays.
/** @import { Row } from '../types.js' */
import { f32, u8 } from './operators.js';

/** @type {Row[]} */
export const recipes = [
  {
    name: 'detection [1,84,8400]',
    op: 'detection',
    inputs: [f32([1, 84, 8400], { range: [0, 1] })],
    // The scores are uniform, so this passes about 200 anchors, as a busy photograph does.
    params: { classes: 80, minScore: 0.9997, iouThreshold: 0.45 },
  },
  {
    name: 'sampling [1,8,151936]',
    op: 'sampling',
    inputs: [f32([1, 8, 151936], { range: [-10, 10] })],
    params: { temperature: 0.8, topK: 50, topP: 0.9, random: 0.61 },
  },
  {
    name: 'embedding [1,128,384], 10000 rows',
    op: 'embedding',
    inputs: [
      f32([1, 128, 384]),
      { dtype: 'int64', shape: [1, 128], range: [0, 2] },
      f32([10000, 384]),
    ],
    params: { k: 10 },
    tolerance: 1e-5,
  },
  {
    name: 'segmentation 1280x720, [1,21,256,256]',
    op: 'segmentation',
    inputs: [u8([720, 1280, 4]), f32([1, 21, 256, 256])],
    params: { size: 256, label: 15 },
    // A resized pixel may round the other way. One wrong alpha is still well past this.
    tolerance: 1e-2,
  },
];

/** @type {Row} */
export const logMel = {
  name: 'log-mel of 30 s',
  op: 'logMel',
  inputs: [f32([480000])],
  tolerance: 1e-4,
};
