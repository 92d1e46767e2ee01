// The recipes of docs/recipes.md at their real sizes, with noise in place of each model's output.
// Run it with `node examples/recipes.js` after `npm run build`.
import * as sw from 'stridewise';
import { detect } from './recipes/detection.js';
import { embed, nearest } from './recipes/embedding.js';
import { logMel } from './recipes/log-mel.js';
import { sample } from './recipes/sampling.js';
import { cutOut, toInput } from './recipes/segmentation.js';

await sw.init();

/** @param {number} length */
const noise = (length) => new Float32Array(length).map(Math.random);

console.log('boxes:', detect(noise(84 * 8400), { minScore: 0.9999 }).length / 6);

console.log('next token:', sample(noise(8 * 151936), 151936));

const corpus = sw.scope(() => sw.reshape(noise(10000 * 384), [-1, 384]).normalize());
const query = embed(noise(16 * 384), new BigInt64Array(16).fill(1n, 0, 12));
console.log('nearest rows:', nearest(corpus, query, 3).rows.join(', '));
corpus.dispose();

const photo = { width: 640, height: 480, data: new Uint8ClampedArray(640 * 480 * 4).fill(200) };
console.log('model input:', toInput(photo, 256).length, 'values');
const { width, height } = cutOut(photo, noise(21 * 256 * 256), { size: 256, label: 15 });
console.log(`cut-out: ${width} by ${height}`);

console.log('log-mel features:', logMel(noise(30 * 44100), { sampleRate: 44100 }).length);
