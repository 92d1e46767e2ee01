import { tensorOf } from '../support/onnx/random.js';
import { agreesWithOnnxRuntime } from './trials.js';

const domain = 'com.microsoft';
const maybe = (random, make, likelihood = 0.4) => (random.chance(likelihood) ? make() : null);
const setting = (random, value, likelihood = 0.4) =>
  random.chance(likelihood) ? value : undefined;
const orOne = (random, size) => random.pick(size, size, 1);

/** Sizes on both sides of a block of queries and a panel of keys, and floats of one dtype. */
function drawSizes(random, halves = 0.15) {
  const type = random.chance(halves) ? 'float16' : 'float32';
  const sharedHeads = random.int(1, 3);
  return {
    floats: (...dims) => random.tensor(type, dims, -1, 1),
    tolerance: type === 'float16' ? { ofLargest: 1e-2 } : undefined,
    batch: random.int(1, 3),
    sharedHeads,
    heads: sharedHeads * random.int(1, 3),
    count: random.pick(1, 1, 2, 5, 37),
    past: random.pick(0, 1, 6, 33),
    depth: random.pick(8, 16, 32, 40),
  };
}

agreesWithOnnxRuntime('Attention', (random) => {
  const { floats, tolerance, batch, heads, sharedHeads, count, past } = drawSizes(random);
  const [depth, columns] = [random.pick(3, 8, 32), random.pick(5, 8, 40)];
  const isSplit = random.chance();
  // After a past, ONNX Runtime lets a single query see all the new keys.
  const fresh = past && count === 1 ? 1 : random.pick(count, count, 19);
  const total = past + fresh;
  const operand = (n, length, width) =>
    isSplit ? floats(batch, n, length, width) : floats(batch, length, n * width);
  const maskShape = [orOne(random, batch), orOne(random, heads), count, total].slice(
    random.int(0, 2),
  );
  const reveals = random.chance(0.3);
  return {
    opType: 'Attention',
    opset: 24,
    tolerance,
    inputs: [
      operand(heads, count, depth),
      operand(sharedHeads, fresh, depth),
      operand(sharedHeads, fresh, columns),
      maybe(random, () =>
        random.chance() ? floats(...maskShape) : random.tensor('bool', maskShape, 0, 1),
      ),
      past ? floats(batch, sharedHeads, past, depth) : null,
      past ? floats(batch, sharedHeads, past, columns) : null,
      past || reveals ? null : maybe(random, () => random.tensor('int64', [batch], 1, total), 0.7),
    ],
    attributes: {
      q_num_heads: isSplit ? undefined : heads,
      kv_num_heads: isSplit ? undefined : sharedHeads,
      is_causal: reveals ? 0 : random.int(0, 1),
      scale: setting(random, { float: 0.3 }),
      softcap: setting(random, { float: 0.7 }),
      qk_matmul_output_mode: reveals ? random.pick(0, 1, 3) : undefined,
    },
    outputs: ['y', ...(past ? ['keys', 'values'] : ['', '']), reveals ? 'scores' : ''],
  };
});

agreesWithOnnxRuntime('GroupQueryAttention', (random) => {
  const { floats, tolerance, heads, sharedHeads, count, past, depth, ...sizes } = drawSizes(random);
  const batch = past && count > 1 ? 1 : sizes.batch;
  const total = past + count;
  const packs = random.chance();
  const rotates = depth % 16 === 0 && random.chance(0.7);
  const pairs = random.pick(8, depth / 2);
  const shortest = past ? count : 1;
  const lasts = Array.from(
    { length: batch },
    (_, i) => (i ? random.int(shortest, total) : total) - 1,
  );
  const cache = random.chance(0.2) ? total + 3 : past;
  const start = random.int(0, 4);
  const positions = Array.from({ length: batch * count }, (_, i) => start + (i % count));
  return {
    opType: 'GroupQueryAttention',
    domain,
    tolerance,
    inputs: [
      floats(batch, count, (packs ? heads + 2 * sharedHeads : heads) * depth),
      ...[0, 1].map(() => (packs ? null : floats(batch, count, sharedHeads * depth))),
      ...[0, 1].map(() => (cache || packs ? floats(batch, sharedHeads, cache, depth) : null)),
      tensorOf('int32', [batch], lasts),
      tensorOf('int32', random.pick([], [1]), [total]),
      ...[0, 1].map(() => (rotates ? floats(total + 5, pairs) : null)),
      maybe(random, () => tensorOf('int64', [batch, count], positions)),
      maybe(random, () => floats(orOne(random, batch), orOne(random, heads), count, total)),
      maybe(random, () => floats(heads)),
    ],
    attributes: {
      num_heads: heads,
      kv_num_heads: sharedHeads,
      do_rotary: Number(rotates),
      rotary_interleaved: random.int(0, 1),
      // What a prompt's padding sees through a window varies between ONNX Runtime's kernels.
      local_window_size: batch > 1 && count > 1 ? undefined : setting(random, random.int(1, 20)),
      scale: setting(random, { float: 0.3 }),
      softcap: setting(random, { float: 0.7 }),
      smooth_softmax: setting(random, 1, 0.2),
    },
    outputs: ['y', 'keys', 'values'],
  };
});

function drawPadding(random, batch, count, total) {
  return random.pick(
    () => null,
    () => random.tensor('int32', [batch], 0, total),
    () => random.tensor('int32', [batch, total], 0, 1),
    () => random.tensor('int32', [batch, count, total], 0, 1),
  )();
}

// A row that is all padding has scores near -10000, which floats hold only roughly.
const PADDED = { ofLargest: 2e-3 };

agreesWithOnnxRuntime('MultiHeadAttention', (random) => {
  const { floats, batch, heads, count, past, depth } = drawSizes(random, 0);
  const isCached = !past && random.chance();
  const fresh = past ? count : random.pick(count, 19);
  const total = past + fresh;
  const columns = past || isCached ? depth : random.pick(depth, 5);
  const operand = (width) =>
    isCached ? floats(batch, heads, fresh, width) : floats(batch, fresh, heads * width);
  return {
    opType: 'MultiHeadAttention',
    domain,
    tolerance: PADDED,
    inputs: [
      floats(batch, count, heads * depth),
      operand(depth),
      operand(columns),
      maybe(random, () => floats(heads * (2 * depth + columns))),
      drawPadding(random, batch, count, total),
      maybe(random, () => floats(orOne(random, batch), orOne(random, heads), count, total)),
      ...[0, 1].map(() => (past ? floats(batch, heads, past, depth) : null)),
    ],
    attributes: {
      num_heads: heads,
      // Over more keys than queries, ONNX Runtime leaves the last query unmasked.
      unidirectional: fresh === count || count === 1 ? random.int(0, 1) : 0,
      scale: setting(random, { float: 0.3 }),
      mask_filter_value: setting(random, { float: -3 }),
    },
    outputs: past ? ['y', 'keys', 'values'] : ['y'],
  };
});

agreesWithOnnxRuntime('Attention with its projections', (random) => {
  const { floats, batch, heads, count, past, depth } = drawSizes(random, 0);
  const columns = past ? depth : random.pick(depth, 5);
  const sizes = [depth, depth, columns].map((size) => size * heads);
  const width = sizes[0] + sizes[1] + sizes[2];
  const total = past + count;
  return {
    opType: 'Attention',
    domain,
    tolerance: PADDED,
    inputs: [
      floats(batch, count, 7),
      floats(7, width),
      floats(width),
      maybe(random, () => random.tensor('int32', [2 * batch], 0, total), 0.3) ??
        drawPadding(random, batch, count, total),
      past ? floats(2, batch, heads, past, depth) : null,
      past ? null : maybe(random, () => floats(orOne(random, batch), heads, count, total)),
    ],
    attributes: {
      num_heads: heads,
      unidirectional: random.int(0, 1),
      qkv_hidden_sizes: columns === depth ? undefined : sizes,
      scale: setting(random, { float: 0.3 }),
    },
    outputs: past ? ['y', 'present'] : ['y'],
  };
});

agreesWithOnnxRuntime('RotaryEmbedding', (random) => {
  const { floats, tolerance, batch, heads, count, depth } = drawSizes(random);
  const x = random.chance()
    ? floats(batch, heads, count, depth)
    : floats(batch, count, heads * depth);
  const width = random.pick(0, 0, 2, 6, 8);
  const pairs = (width || depth) / 2;
  const isVendor = random.chance();
  const counts = isVendor && random.chance();
  const positions = random.tensor('int64', counts ? [1] : [batch, count], 0, 9);
  const looksUp = isVendor || random.chance();
  const angles = [0, 1].map(() => (looksUp ? floats(50, pairs) : floats(batch, count, pairs)));
  return {
    opType: 'RotaryEmbedding',
    domain: isVendor ? domain : undefined,
    opset: 23,
    tolerance,
    inputs: isVendor ? [x, positions, ...angles] : [x, ...angles, looksUp ? positions : null],
    attributes: {
      interleaved: random.int(0, 1),
      rotary_embedding_dim: width,
      num_heads: isVendor && !width ? setting(random, heads) : heads,
    },
  };
});

agreesWithOnnxRuntime('TensorScatter', (random) => {
  const { floats, batch, heads, count, past } = drawSizes(random);
  const mode = random.pick('linear', 'circular');
  const axis = random.pick(1, 2, -2);
  const shape = (length) => (axis === 1 ? [batch, length, heads, 3] : [batch, heads, length, 3]);
  const positions = () => random.tensor('int64', [batch], 0, mode === 'linear' ? past : 99);
  return {
    opType: 'TensorScatter',
    opset: 24,
    inputs: [
      floats(...shape(past + count)),
      floats(...shape(count)),
      maybe(random, positions, 0.8),
    ],
    attributes: { mode, axis },
  };
});

agreesWithOnnxRuntime('vendor normalisations', (random) => {
  const { floats, tolerance, batch, count } = drawSizes(random);
  const width = random.pick(5, 8, 64);
  const x = floats(batch, count, width);
  const skip = floats(...random.pick(x.dims, [1, count, width], [count, width]));
  const row = () => floats(width);
  const ids = (most) => random.tensor('int32', [batch, count], 0, most);
  const hasSegments = random.chance();
  const outputs = random.chance() ? ['y'] : ['y', '', '', 'sum'];
  const drawn = random.pick(
    { opType: 'RMSNormalization', opset: 23, inputs: [x, row()] },
    { opType: 'SimplifiedLayerNormalization', inputs: [x, row()] },
    {
      opType: 'SkipLayerNormalization',
      domain,
      outputs,
      inputs: [x, skip, row(), maybe(random, row), maybe(random, row)],
    },
    {
      opType: 'SkipSimplifiedLayerNormalization',
      domain,
      outputs,
      inputs: [x, skip, row(), maybe(random, row)],
    },
    {
      opType: 'EmbedLayerNormalization',
      domain,
      outputs: ['y', 'lengths', 'sum'],
      inputs: [
        ids(9),
        hasSegments ? ids(1) : null,
        floats(10, width),
        floats(40, width),
        hasSegments ? floats(2, width) : null,
        row(),
        row(),
        maybe(random, () => ids(1)),
        maybe(random, () => random.tensor('int32', [orOne(random, batch), count], 0, 39)),
      ],
    },
  );
  return { ...drawn, tolerance, attributes: { epsilon: setting(random, { float: 0.1 }) } };
});

agreesWithOnnxRuntime('LinearAttention', (random) => {
  const { floats, batch, heads, sharedHeads, count } = drawSizes(random, 0);
  const [depth, columns] = [random.pick(3, 8), random.pick(5, 8)];
  const update_rule = random.pick('linear', 'gated', 'delta', 'gated_delta');
  const between = (width, low, high) => random.tensor('float32', [batch, count, width], low, high);
  return {
    opType: 'LinearAttention',
    domain,
    inputs: [
      between(heads * depth, -1, 1),
      between(sharedHeads * depth, -0.4, 0.4),
      between(sharedHeads * columns, -1, 1),
      maybe(random, () => floats(batch, sharedHeads, depth, columns)),
      update_rule.includes('gated') ? between(sharedHeads * orOne(random, depth), -1, 0) : null,
      update_rule.includes('delta') ? between(orOne(random, sharedHeads), 0, 1) : null,
    ],
    attributes: { update_rule, q_num_heads: heads, kv_num_heads: sharedHeads },
    outputs: ['y', 'state'],
  };
});
