import { Tokenizer } from '@huggingface/tokenizers';
import * as sw from 'stridewise';
import { messageOf } from '../shared/format.js';
import { readFromHub, WEIGHTS, type Precision } from '../shared/minilm.js';
import { serve, type Report } from '../shared/worker-server.js';
import { Corpus } from './corpus.js';
import { createEncoder } from './encoder.js';

/** One of the hub's two models, or the user's files. */
export type ModelSource = Precision | { model: File; tokenizer: File };

let corpus: Corpus | undefined;

async function readTokenizer(file: File | Response): Promise<Tokenizer> {
  try {
    return new Tokenizer(JSON.parse(await file.text()), {});
  } catch (error) {
    throw new Error(`The tokenizer could not be read: ${messageOf(error)}`, { cause: error });
  }
}

const methods = {
  /** Gives the model's count of nodes. */
  async load(source: ModelSource, onProgress: Report) {
    const readModel = (file: File | Response) => sw.loadOnnx(file, { onProgress });
    const [tokenizer, model] =
      typeof source === 'string'
        ? [
            await readFromHub('tokenizer.json', readTokenizer),
            await readFromHub(WEIGHTS[source], readModel),
          ]
        : [await readTokenizer(source.tokenizer), await readModel(source.model)];
    const encode = createEncoder(model, tokenizer);
    // A model that cannot run should fail now, beside the button, and not on the first query.
    encode('hello').vector.dispose();
    corpus = new Corpus(encode);
    return model.nodes.length;
  },

  search({ query, passages }: { query: string; passages: string[] }) {
    if (!corpus) throw new Error('The model is not loaded.');
    return { ...corpus.update(passages), ranking: corpus.rank(query), memory: sw.memory() };
  },
};

export type SearchApi = typeof methods;

serve(methods);
