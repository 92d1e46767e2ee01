// Plausible inputs for the zoo's models, chosen by the names that exporters give their ports.
import { randomSource, tensorOf } from '../support/onnx/random.js';

const PROMPT = 16;
const ENCODED = 24;
/** "hˈɛloʊ wˈɜːld" and the like, in ids that both speech models' vocabularies have. */
const PHONEMES = [0, 50, 83, 54, 156, 57, 135, 16, 65, 156, 87, 54, 46, 16, 102, 62, 61, 4, 0];

/** A smooth pattern with some noise, more like a picture or a spectrogram than noise alone. */
function picture(dims, random) {
  const width = dims.at(-1);
  const length = dims.reduce((count, size) => count * size);
  const at = (i) => Math.sin((i % width) / 17) * Math.cos(i / width / 23) + random.real(-0.2, 0.2);
  return Array.from({ length }, (_, i) => at(i));
}

/** `past` tokens are in the cache, and `fresh` ones are fed. */
function feedsOf(inputs, past, fresh) {
  const random = randomSource(1);
  const speaks = 'style' in inputs || 'scales' in inputs;
  const feed = (name, { dtype, shape }) => {
    const filled = (dims, value) =>
      tensorOf(
        dtype,
        dims,
        Array.from({ length: dims.at(-1) }, (_, i) => value(i)),
      );
    if (name.startsWith('past_key_values')) {
      const length = name.includes('encoder') ? past && ENCODED : past;
      return random.tensor(dtype, [1, shape[1], length, shape[3]], -1, 1);
    }
    switch (name) {
      case 'input':
      case 'input_ids':
        return speaks
          ? tensorOf(dtype, [1, PHONEMES.length], PHONEMES)
          : random.tensor(dtype, [1, fresh], 1000, 5000);
      case 'attention_mask':
        return filled([1, past + fresh], () => 1);
      case 'encoder_attention_mask':
        return filled([1, ENCODED], () => 1);
      case 'token_type_ids':
        return filled([1, fresh], () => 0);
      case 'position_ids':
        return filled([1, fresh], (i) => past + i);
      case 'use_cache_branch':
        return filled([1], () => past > 0);
      case 'encoder_hidden_states':
        return random.tensor(dtype, [1, ENCODED, shape[2]], -0.5, 0.5);
      case 'pixel_values':
      case 'input_features': {
        const dims = shape.length === 4 ? [1, 3, 224, 224] : [1, shape[1], shape[2]];
        return tensorOf(dtype, dims, picture(dims, random));
      }
      case 'style':
        return random.tensor(dtype, shape, -0.2, 0.2);
      case 'speed':
        return filled([1], () => 1);
      case 'input_lengths':
        return filled([1], () => PHONEMES.length);
      case 'scales':
        // The noise is scaled to nothing, since no two runtimes draw the same.
        return tensorOf(dtype, [3], [0, 1, 0]);
      default:
        throw new Error(`no feed is known for the input '${name}'`);
    }
  };
  return Object.fromEntries(Object.entries(inputs).map(([name, type]) => [name, feed(name, type)]));
}

/** By label, the feeds of each way to run a model: a decoder has a prompt and a next token. */
export function runsOf(inputs) {
  const decodes = Object.keys(inputs).some((name) => name.startsWith('past_key_values'));
  if (!decodes) return { '': feedsOf(inputs, 0, PROMPT) };
  return { prompt: feedsOf(inputs, 0, PROMPT), token: feedsOf(inputs, PROMPT, 1) };
}
