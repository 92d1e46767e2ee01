import * as sw from 'stridewise';
import { readFromHub, WEIGHTS } from '../shared/minilm.js';
import { serve, type Report } from '../shared/worker-server.js';
import { compare } from './compare.js';
import { exampleGraph } from './example.js';
import { loadFiles } from './load-files.js';
import { profile } from './profile.js';
import { applySizes, type Ports, type Sizes } from './sizes.js';

/** Of the user's files, all but the model are taken as its external data. */
export type ModelSource = 'example' | 'minilm' | { model: File; others: File[] };

type Opened = { inputs: Ports } | { unsupported: readonly string[] };
type Graphs = Record<'before' | 'after', sw.Graph>;

// A worker opens one model. The page ends it to open another, which gives the heap back.
let declared: Graphs;
let sized: sw.Graph | undefined;

async function load(source: ModelSource, onProgress: Report): Promise<Graphs> {
  if (source === 'example') return { before: exampleGraph(false), after: exampleGraph(true) };
  if (source !== 'minilm') {
    const { model, others } = source;
    return {
      before: await loadFiles(model, others, { optimize: false }),
      after: await loadFiles(model, others, { optimize: true }),
    };
  }
  return readFromHub(WEIGHTS.int8, async (response) => ({
    before: await sw.loadOnnx(response.clone(), { onProgress, optimize: false }),
    after: await sw.loadOnnx(response),
  }));
}

const methods = {
  async open(source: ModelSource, onProgress: Report): Promise<Opened> {
    try {
      declared = await load(source, onProgress);
      return { inputs: declared.after.inputs };
    } catch (error) {
      if (error instanceof sw.UnsupportedModelError) return { unsupported: error.unsupported };
      throw error;
    }
  },

  describe(sizes: Sizes) {
    const specs = applySizes(declared.after.inputs, sizes);
    const before = sw.scope(() => declared.before.withInputs(specs).nodes);
    const after = declared.after.withInputs(specs);
    sized?.dispose();
    sized = after;
    const { inputs, outputs, nodes } = after;
    return { inputs, outputs, ...compare(before, nodes, Object.keys(inputs)) };
  },

  /** Of the graph that was last described. */
  profile: () => profile(sized ?? declared.after),
};

export type InspectorApi = typeof methods;
export type Description = ReturnType<InspectorApi['describe']>;

serve(methods);
