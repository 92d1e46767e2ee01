import * as sw from 'stridewise';

/**
 * A sentence's vector, of length 1: the mean of its tokens' states, without the padding.
 * @param {Float32Array} states an encoder's `[1, tokens, width]`
 * @param {BigInt64Array} mask the tokenizer's attention mask
 */
export function embed(states, mask) {
  return sw.scope(() => {
    const tokens = sw.reshape(states, [mask.length, -1]).at(sw.notEqual(mask, 0));
    return tokens.mean({ axis: 0 }).normalize().toTypedArray();
  });
}

/**
 * The `k` rows that are nearest to `query` by cosine, best first.
 * @param {sw.Tensor} corpus `[rows, width]`, each row of length 1
 * @param {sw.TypedArray} query
 * @param {number} k
 */
export function nearest(corpus, query, k) {
  return sw.scope(() => {
    const { values, indices } = corpus.matmul(query).topk(k);
    return { rows: indices.toTypedArray(), cosines: values.toTypedArray() };
  });
}
