import { each, flags, float, ints, positive, real, scalar, table } from './operands.js';

const int32 = (shape, values) => ({ dtype: 'int32', shape, values });
const hidden = real(2, 3, 32);
const shared = real(2, 3, 16);
const angles = [real(9, 8), positive(9, 8)];
const past = [real(2, 1, 4, 16), positive(2, 1, 4, 16)];
const grouped = { num_heads: 2, kv_num_heads: 1 };

// prettier-ignore
export default [
  ['Attention', 23, [hidden, shared, positive(2, 3, 16), real(3, 7), ...past], { q_num_heads: 2, kv_num_heads: 1, is_causal: 1, softcap: float(3) }, 3],
  ['Attention', 24, [real(2, 2, 11, 3), real(2, 1, 5, 3), real(2, 1, 5, 6), flags(11, 5), null, null, ints(5, 3)]],
  ['RotaryEmbedding', 23, [hidden, ...angles, table([2, 3], [0, 1, 2, 8, 4, 4])], { num_heads: 2 }],
  ['RotaryEmbedding', 23, [real(2, 2, 3, 8), real(2, 3, 3), positive(2, 3, 3)], { interleaved: 1, rotary_embedding_dim: 6 }],
  ['TensorScatter', 24, [real(2, 2, 4, 3), positive(2, 2, 2, 3), ints(3, 1)], { mode: 'circular' }],
  ...[['', 27], ['com.microsoft.', 21]].flatMap(([domain, opset]) => [
    [`${domain}LinearAttention`, opset, [real(2, 3, 4), real(2, 3, 2), real(2, 3, 5), real(2, 1, 2, 5), real(2, 3, 1), real(2, 3, 1)], { q_num_heads: 2, kv_num_heads: 1 }, 2],
    [`${domain}CausalConvWithState`, opset, [real(2, 4, 5), real(4, 1, 3), real(4), real(2, 4, 2)], { activation: 'silu' }, 2],
  ]),
  ['com.microsoft.GroupQueryAttention', 21, [hidden, shared, positive(2, 3, 16), null, null, int32([2], [2, 1]), scalar('int32', 3), ...angles], { ...grouped, do_rotary: 1 }, 3],
  ['com.microsoft.GroupQueryAttention', 21, [real(2, 1, 64), null, null, ...past, int32([2], [4, 2]), scalar('int32', 5), null, null, null, real(1, 2, 1, 5), real(2)], { ...grouped, local_window_size: 2 }, 3],
  ['com.microsoft.MultiHeadAttention', 21, [shared, positive(2, 3, 16), shared, real(48), null, real(1, 1, 3, 7), ...past], { num_heads: 1, unidirectional: 1 }, 3],
  ['com.microsoft.MultiHeadAttention', 21, [real(2, 1, 16), shared, positive(2, 3, 16)], { num_heads: 2, unidirectional: 1 }],
  ['com.microsoft.Attention', 21, [real(2, 3, 4), real(4, 14), real(14), int32([4], [3, 2, 1, 0])], { num_heads: 2, qkv_hidden_sizes: [4, 4, 6] }],
  ['com.microsoft.RotaryEmbedding', 21, [hidden, ints(5), ...angles]],
  ['RMSNormalization', 23, [hidden, real(3, 32)], { axis: 1 }],
  ['SimplifiedLayerNormalization', 21, [hidden, real(32)]],
  ['com.microsoft.SkipLayerNormalization', 21, [hidden, positive(3, 32), real(32), positive(32), real(32)]],
  ['com.microsoft.SkipSimplifiedLayerNormalization', 21, [hidden, positive(2, 3, 32), real(32)]],
  ['com.microsoft.EmbedLayerNormalization', 21, [int32([1, 3], [4, 0, 2]), null, real(5, 4), positive(3, 4), null, real(4), real(4), int32([1, 3], [1, 1, 0])], {}, 2],
  ...each('com.microsoft.Gelu com.microsoft.FastGelu com.microsoft.QuickGelu', 21, [shared]),
  ...each('com.microsoft.BiasGelu com.microsoft.FastGelu', 21, [shared, real(16)]),
];
