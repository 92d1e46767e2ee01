import * as sw from 'stridewise';
import { loadFiles, type ModelFiles } from '../loading/load-files.js';
import { explain } from '../shared/explain.js';
import { serve } from '../shared/worker-server.js';
import { compare } from './compare.js';
import { exampleGraph } from './example.js';
import { profile } from './profile.js';
import { applySizes, type Ports, type Settings } from './sizes.js';

export type ModelSource = 'example' | ModelFiles;

/** `data` names the files that were read beside the model. */
export type Opened = { data: string[] } & ({ inputs: Ports } | { unsupported: readonly string[] });

let declared: Record<'before' | 'after', sw.Graph>;
let sized: sw.Graph | undefined;

async function load(source: ModelSource): Promise<File[]> {
  if (source === 'example') {
    declared = { before: exampleGraph(false), after: exampleGraph(true) };
    return [];
  }
  const { graph: before, data } = await loadFiles(source, { optimize: false });
  declared = { before, after: (await loadFiles(source)).graph };
  return data;
}

const inOrder = (ports: Ports, names: string[]): [string, sw.TensorType][] =>
  names.map((name) => [name, ports[name]]);

const methods = {
  async open(source: ModelSource): Promise<Opened> {
    try {
      const data = (await load(source)).map(({ name }) => name);
      return { data, inputs: declared.after.inputs };
    } catch (error) {
      if (!(error instanceof sw.UnsupportedModelError)) throw error;
      return { data: [], unsupported: error.unsupported };
    }
  },

  describe(settings: Settings) {
    try {
      const specs = applySizes(declared.after.inputs, settings);
      const before = sw.scope(() => declared.before.withInputs(specs).nodes);
      const after = declared.after.withInputs(specs);
      sized?.dispose();
      sized = after;
      const { inputs, inputNames, outputs, outputNames, metadata, producer } = after;
      return {
        inputs: inOrder(inputs, inputNames),
        outputs: inOrder(outputs, outputNames),
        metadata: Object.entries({ ...(producer && { producer }), ...metadata }),
        ...compare(before, after.nodes, inputNames),
      };
    } catch (cause) {
      throw new Error(`The model does not take these sizes. ${explain(cause)}`, { cause });
    }
  },

  /** Of the graph that was last described. */
  profile: (settings: Settings) => profile(sized ?? declared.after, settings),
};

export type InspectorApi = typeof methods;
export type Description = ReturnType<InspectorApi['describe']>;

serve(methods);
