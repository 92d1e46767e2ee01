import * as sw from 'stridewise';
import { formatList } from '../shared/format.js';
import { serve } from '../shared/worker-server.js';
import { decodeImage } from './decode.js';
import type { Experiment } from './experiments/experiment.js';
import { gather } from './experiments/gather.js';
import { reduce } from './experiments/reduce.js';
import { select } from './experiments/select.js';
import { index, slice } from './experiments/views.js';
import { pictureOf } from './picture.js';
import { race } from './race.js';
import { drawScene } from './scene.js';
import type { Settings } from './settings.js';

const EXPERIMENTS = { index, gather, reduce, slice, select };
const MOST_VALUES_SHOWN = 12;

let image: sw.Tensor | undefined;

function withExperiment<T>(settings: Settings, use: (experiment: Experiment) => T): T {
  const source = (image ??= sw.tensor(drawScene()));
  return sw.scope(() => use(EXPERIMENTS[settings.operator](source, settings as never)));
}

const methods = {
  /** Takes a file as the image, or with none the generated scene. */
  async open(file: File | null) {
    const pixels = file ? await decodeImage(file) : drawScene();
    const opened = sw.tensor(pixels);
    image?.dispose();
    image = opened;
    return { pixels, shape: image.shape };
  },

  draw: (settings: Settings) =>
    withExperiment(settings, ({ given, line, run }) => {
      const result = run();
      const { dtype, shape, size } = result;
      const values = size <= MOST_VALUES_SHOWN ? formatList([...result.toTypedArray()]) : '';
      return { given, line, dtype, shape, values, picture: pictureOf(result) };
    }),

  race: (settings: Settings) => ({ ...withExperiment(settings, race), memory: sw.memory() }),
};

export type PlaygroundApi = typeof methods;

serve(methods);
