import { Tokenizer } from '@huggingface/tokenizers';
import * as sw from 'stridewise';
import { loadFiles } from '../loading/load-files.js';
import { explain } from '../shared/explain.js';
import { serve } from '../shared/worker-server.js';
import { Corpus } from './corpus.js';
import { createEncoder } from './encoder.js';
import type { EncoderFiles } from './own-files.js';

let corpus: Corpus;

async function readTokenizer(file: File): Promise<Tokenizer> {
  try {
    return new Tokenizer(JSON.parse(await file.text()), {});
  } catch (cause) {
    throw new Error(`${file.name} could not be read as a tokenizer.`, { cause });
  }
}

const reasonOf = (error: unknown): string =>
  error instanceof sw.TensorError && error.code === 'index'
    ? 'The tokenizer gives a token that the model lacks, so the two may not belong together.'
    : explain(error);

const methods = {
  /** Gives the model's count of nodes. */
  async open(files: EncoderFiles) {
    const tokenizer = await readTokenizer(files.tokenizer);
    const { graph } = await loadFiles(files).catch((cause: unknown) => {
      if (!(cause instanceof sw.UnsupportedModelError)) throw cause;
      const lacking = cause.unsupported.join(', ');
      throw new Error(`${files.model.name} needs what stridewise lacks: ${lacking}.`, { cause });
    });
    try {
      const encode = createEncoder(graph, tokenizer);
      // A model that cannot run should fail now, beside the button, and not on the first query.
      encode('hello').vector.dispose();
      corpus = new Corpus(encode);
    } catch (cause) {
      const message = `${files.model.name} does not work as a sentence encoder. ${reasonOf(cause)}`;
      throw new Error(message, { cause });
    }
    return graph.nodes.length;
  },

  search({ query, passages }: { query: string; passages: string[] }) {
    try {
      return { ...corpus.update(passages), ranking: corpus.rank(query), memory: sw.memory() };
    } catch (cause) {
      throw new Error(`The model failed on this text. ${reasonOf(cause)}`, { cause });
    }
  },
};

export type SearchApi = typeof methods;

serve(methods);
