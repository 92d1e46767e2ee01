import type { Tokenizer } from '@huggingface/tokenizers';
import * as sw from 'stridewise';

/** The model was trained on no longer texts. */
const MOST_TOKENS = 256;

/** More than `MOST_TOKENS` can cover, so that a huge text is not tokenised only to be cut. */
const MOST_CHARACTERS = 32 * MOST_TOKENS;

export interface Embedding {
  /** Of length 1, so that a dot product is a cosine. */
  vector: sw.Tensor;
  tokens: number;
  truncated: boolean;
}

export type Encoder = (text: string) => Embedding;

export function createEncoder(model: sw.Graph, tokenizer: Tokenizer): Encoder {
  const { inputs } = model;
  if (!('input_ids' in inputs)) {
    throw new Error('This model is not a text encoder: it has no input named input_ids.');
  }
  return (text) => {
    const { ids } = tokenizer.encode(text.slice(0, MOST_CHARACTERS));
    // The last token marks the end, so it stays.
    const cut = ids.splice(MOST_TOKENS - 1, Math.max(0, ids.length - MOST_TOKENS));
    const feeds = Object.entries({
      input_ids: [ids],
      attention_mask: [ids.map(() => 1)],
      token_type_ids: [ids.map(() => 0)],
    }).filter(([name]) => name in inputs);
    const vector = sw.scope(() => {
      const [states] = Object.values(model.run(Object.fromEntries(feeds)));
      return states.at(0).mean({ axis: 0 }).normalize();
    });
    return { vector, tokens: ids.length, truncated: cut.length > 0 };
  };
}
