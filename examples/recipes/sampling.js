import * as sw from 'stridewise';

/**
 * The id of the next token.
 * @param {Float32Array} logits a language model's `[1, positions, vocabulary]`
 * @param {number} vocabulary such as 151,936
 * @param {{ temperature?: number, topK?: number, topP?: number, random?: number }} [options]
 */
export function sample(logits, vocabulary, options = {}) {
  const { temperature = 0.8, topK = 50, topP = 0.9, random = Math.random() } = options;
  return sw.scope(() => {
    const { values, indices } = sw.topk(logits.subarray(-vocabulary), topK);
    const chances = values.divide(temperature).softmax();
    const nucleus = chances.at(chances.cumsum({ exclusive: true }).less(topP)).cumsum();
    const drawn = nucleus.greaterEqual(nucleus.at(-1).multiply(random)).argmax();
    return Number(indices.at(drawn).item());
  });
}
