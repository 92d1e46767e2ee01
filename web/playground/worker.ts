import * as sw from 'stridewise';
import { formatList } from '../shared/format.js';
import { serve } from '../shared/worker-server.js';
import type { Experiment } from './experiments/experiment.js';
import { gather } from './experiments/gather.js';
import { reduce } from './experiments/reduce.js';
import { select } from './experiments/select.js';
import { index, slice } from './experiments/views.js';
import { pictureOf } from './picture.js';
import { race } from './race.js';
import type { Settings } from './settings.js';

const EXPERIMENTS = { index, gather, reduce, slice, select };
const MOST_VALUES_SHOWN = 12;

let image: sw.Tensor;

function withExperiment<T>(settings: Settings, use: (experiment: Experiment) => T): T {
  return sw.scope(() => use(EXPERIMENTS[settings.operator](image, settings as never)));
}

const methods = {
  /** Gives the image's shape. */
  open: (pixels: ImageData) => (image = sw.tensor(pixels)).shape,

  draw: (settings: Settings) =>
    withExperiment(settings, ({ given, line, run, arrange }) => {
      const result = run();
      const { dtype, shape, size } = result;
      const values = size <= MOST_VALUES_SHOWN ? formatList([...result.toTypedArray()]) : '';
      return { given, line, dtype, shape, values, picture: pictureOf(arrange?.(result) ?? result) };
    }),

  race: (settings: Settings) => ({ ...withExperiment(settings, race), memory: sw.memory() }),
};

export type PlaygroundApi = typeof methods;

// The plain loop has one thread, and the race is fair.
serve(methods, { threads: 1 });
