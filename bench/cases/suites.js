/** @import { Suite } from '../types.js' */
import { EAGER, EVERYONE, FLOOR, ORT, OURS, PLAIN, THREADED, TILE } from '../libraries/index.js';
import { withOnnx } from './as-onnx.js';
import { models } from './models.js';
import * as operators from './operators.js';
import { logMel, recipes } from './recipes.js';
import { sequences } from './sequences.js';
import { shapes } from './shapes.js';
import { layers } from './weights.js';

const MIB = 2 ** 20;
const BOTH_ENGINES = ['node', 'chromium'];

const operatorSuite = {
  libraries: [...EVERYONE, FLOOR, TILE],
  reference: PLAIN,
  engines: BOTH_ENGINES,
};
const modelSuite = { rows: models, libraries: [OURS, THREADED, ORT, TILE], reference: ORT };
const chainSuite = { rows: () => [operators.chain], libraries: [OURS, EAGER], reference: EAGER };

/** @type {Suite[]} */
export const suites = [
  {
    ...operatorSuite,
    name: 'core',
    rows: () => operators.core.map(withOnnx),
    measures: [{ id: 'core', title: 'Core operators', unit: 'µs', target: { mean: 3, least: 1 } }],
  },
  {
    ...operatorSuite,
    name: 'companions',
    rows: () => operators.companions.map(withOnnx),
    measures: [
      {
        id: 'companions',
        title: 'Companion operators',
        unit: 'µs',
        target: { mean: 1.5, least: 1 },
      },
    ],
  },
  {
    ...operatorSuite,
    name: 'recipes',
    rows: () => recipes,
    libraries: [OURS, THREADED, PLAIN],
    measures: [{ id: 'recipes', title: 'Recipes', unit: 'µs', target: { least: 1 } }],
  },
  {
    ...operatorSuite,
    name: 'everyday',
    rows: () => operators.everyday,
    libraries: [OURS, PLAIN],
    measures: [{ id: 'everyday', title: 'Searches and logarithms', unit: 'µs' }],
  },
  {
    name: 'log-mel',
    rows: () => [logMel],
    libraries: [OURS, THREADED, 'transformers.js'],
    reference: 'transformers.js',
    engines: ['node'],
    measures: [{ id: 'log-mel', title: "Whisper's features", unit: 'ms' }],
  },
  {
    ...operatorSuite,
    name: 'odd',
    rows: () => operators.odd.map(withOnnx),
    engines: ['node'],
    measures: [{ id: 'odd', title: 'Odd shapes', unit: 'µs', target: { mean: 3, least: 1 } }],
  },
  {
    ...operatorSuite,
    name: 'streaming',
    rows: () => operators.streaming.map(withOnnx),
    libraries: [OURS, THREADED, PLAIN, FLOOR],
    measures: [
      { id: 'streaming', title: 'Streaming operators', unit: 'µs', target: { limitShare: 0.7 } },
    ],
  },
  {
    ...operatorSuite,
    name: 'products',
    rows: () => operators.products.map(withOnnx),
    libraries: [OURS, THREADED, ORT, 'tfjs', TILE],
    reference: ORT,
    measures: [
      {
        id: 'products',
        title: 'Large products',
        unit: 'ms',
        target: { limitShare: 0.9, scaling: 1.8 },
      },
    ],
  },
  {
    ...operatorSuite,
    name: 'first-call',
    rows: () => [...operators.core, ...operators.companions].map(withOnnx),
    libraries: [OURS, PLAIN],
    measures: [
      { id: 'first-call', title: 'The first call', unit: 'ms', cold: (call) => call.callTime },
    ],
  },
  {
    ...chainSuite,
    name: 'chain',
    engines: ['node'],
    measures: [
      { id: 'chain', title: 'A graph against eager calls', unit: 'ms', target: { least: 2 } },
    ],
  },
  {
    ...chainSuite,
    name: 'chain-memory',
    engines: ['node'],
    measures: [
      {
        id: 'chain-memory',
        title: 'Heap of a graph against eager calls',
        unit: 'MiB',
        cold: (call) => call.heapBytes / MIB,
      },
    ],
  },
  {
    ...modelSuite,
    name: 'models',
    engines: BOTH_ENGINES,
    measures: [{ id: 'models', title: 'Models', unit: 'ms', target: { mean: 1.5, least: 1 } }],
  },
  {
    ...modelSuite,
    name: 'sequences',
    rows: sequences,
    engines: BOTH_ENGINES,
    measures: [{ id: 'sequences', title: 'Attention, recurrence and signals', unit: 'ms' }],
  },
  {
    ...modelSuite,
    name: 'weights',
    rows: () => layers([1, 16]),
    engines: BOTH_ENGINES,
    measures: [{ id: 'weights', title: 'Formats of weights', unit: 'ms' }],
  },
  {
    ...modelSuite,
    name: 'weights-memory',
    rows: () => layers([1]).map((row) => ({ ...row, params: { runsOnce: true } })),
    engines: ['node'],
    measures: [
      {
        id: 'weights-memory',
        title: 'Peak process memory by format of weights',
        unit: 'MiB',
        cold: (call) => call.peakBytes / MIB,
      },
    ],
  },
  {
    ...modelSuite,
    name: 'shapes',
    rows: shapes,
    engines: ['node'],
    measures: [{ id: 'shapes', title: 'New shapes', unit: 'µs' }],
  },
  {
    ...modelSuite,
    name: 'start-up',
    libraries: [OURS, THREADED, ORT],
    rows: async () => (await models()).map((row) => ({ ...row, params: { runsOnce: true } })),
    engines: ['node'],
    measures: [
      {
        id: 'first-result',
        title: 'Import to first result',
        unit: 'ms',
        target: { mean: 5 },
        cold: (call) => call.importTime + call.prepareTime + call.callTime,
      },
      {
        id: 'memory',
        title: 'Peak process memory',
        unit: 'MiB',
        target: { least: 1 },
        cold: (call) => call.peakBytes / MIB,
      },
    ],
  },
];
