import * as sw from 'stridewise';

/**
 * The model with empty caches, each of which its `present` output will replace.
 * @param {sw.Graph} model
 */
function withCaches(model) {
  const caches = Object.entries(model.inputs).filter(([name]) =>
    name.startsWith('past_key_values'),
  );
  const links = caches.map(([name]) => [name, name.replace('past_key_values', 'present')]);
  const empty = caches.map(([name, { dtype, shape }]) => {
    const dims = [1, shape?.[1], 0, shape?.[3]];
    return [name, { type: dtype, data: [], dims }];
  });
  return model.withState(Object.fromEntries(links), Object.fromEntries(empty));
}

/**
 * Yields the likeliest token after the prompt, then after that one, until you stop.
 * @param {sw.Graph} model a decoder as Hugging Face exports them, with `past_key_values` inputs
 * @param {number[]} prompt
 */
export function* generate(model, prompt) {
  const decoder = withCaches(model);
  const names = model.inputNames;
  try {
    for (let ids = prompt, length = ids.length; ; length++) {
      const token = sw.scope(() => {
        const offered = Object.entries({
          input_ids: [ids],
          attention_mask: sw.ones([1, length], { dtype: 'int64' }),
          position_ids: sw.arange(length - ids.length, length, { dtype: 'int64' }).at(null),
          use_cache_branch: [length > ids.length],
        });
        const { logits } = decoder.run(
          Object.fromEntries(offered.filter(([name]) => names.includes(name))),
        );
        return logits.at(0, -1).argmax().item();
      });
      yield token;
      ids = [token];
    }
  } finally {
    decoder.dispose();
  }
}
