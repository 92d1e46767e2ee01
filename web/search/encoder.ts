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

/** What each input that an encoder may have is fed. */
const FEEDS: Record<string, (id: number, position: number) => number> = {
  input_ids: (id) => id,
  attention_mask: () => 1,
  token_type_ids: () => 0,
  position_ids: (_, position) => position,
};

/** A classifier's few scores are no embedding. */
const LEAST_WIDTH = 16;

/** The model's own pooling if it has one, or else the mean of its tokens' states. */
function embeddingIn(outputs: Record<string, sw.Tensor>): sw.Tensor {
  const found =
    outputs.sentence_embedding ??
    Object.entries(outputs).find(
      ([name, { ndim, shape }]) =>
        !name.includes('logits') && [2, 3].includes(ndim) && shape[ndim - 1] >= LEAST_WIDTH,
    )?.[1];
  if (!found) {
    throw new Error(`It gives ${Object.keys(outputs).join(', ')}, and no embedding.`);
  }
  return (found.ndim === 3 ? found.at(0).mean({ axis: 0 }) : found.at(0)).normalize();
}

export function createEncoder(model: sw.Graph, tokenizer: Tokenizer): Encoder {
  const inputs = Object.keys(model.inputs);
  if (!inputs.includes('input_ids')) throw new Error('It has no input named input_ids.');
  const foreign = inputs.find((name) => !Object.hasOwn(FEEDS, name));
  if (foreign) throw new Error(`It needs ${foreign} as well as a text.`);
  return (text) => {
    const { ids } = tokenizer.encode(text.slice(0, MOST_CHARACTERS));
    // The last token marks the end, so it stays.
    const cut = ids.splice(MOST_TOKENS - 1, Math.max(0, ids.length - MOST_TOKENS));
    const feeds = Object.fromEntries(inputs.map((name) => [name, [ids.map(FEEDS[name])]]));
    return {
      vector: sw.scope(() => embeddingIn(model.run(feeds))),
      tokens: ids.length,
      truncated: cut.length > 0 || text.length > MOST_CHARACTERS,
    };
  };
}
