#include "onnx/ops/attention.h"

#include "onnx/import/adapter.h"
#include "onnx/import/primitives.h"
#include "ops/attention/attention.h"
#include "ops/attention/cache.h"
#include "ops/attention/heads.h"
#include "ops/attention/rotary.h"
#include "ops/elementwise/elementwise.h"
#include "ops/layout/concat.h"
#include "ops/layout/slice.h"
#include "ops/matmul/matmul.h"
#include "ops/norm/normalization.h"

namespace stridewise::onnx {
namespace {

using kernels::AttentionRules;

Wire partOfAxis(Wire x, int64_t axis, Wire start, Wire end) {
  return (*x.expander)(Slice{}, {x, start, end, x.expander->ints({axis})});
}

/// For an attribute that only changes what is not supported.
void refuseIfSet(OnnxNode& node, std::string_view name) {
  if (node.get<bool>(name, false)) node.refuseAttribute(name);
}

/// What Attention and MultiHeadAttention share.
struct PaddedAttention {
  explicit PaddedAttention(OnnxNode& node)
      : heads(node.require<int64_t>("num_heads")),
        causal(node.get<bool>("unidirectional", false)),
        filter(node.get<float>("mask_filter_value", -10000)),
        op{{.scale = node.get<float>("scale", 0)}, true} {}

  /// Whether each key is seen, from flags, or from the ends of the sequences and perhaps their
  /// starts.
  static Wire seenKeys(Expander& e, Wire mask, Wire keys) {
    const size_t rank = e.rank(mask);
    if (rank != 1) {
      return prim::binary(BinaryKind::Greater,
                          prim::unsqueeze(mask, rank == 2 ? Ints{1, 2} : Ints{1}), 0);
    }
    const Wire batch = e.length(keys, 0);
    const Wire ends = partOfAxis(mask, 0, e.ints({0}), batch);
    const Wire starts = partOfAxis(mask, 0, e.length(mask, 0) - batch, e.length(mask, 0)) *
                        prim::binary(BinaryKind::Equal, e.length(mask, 0), batch * 2);
    const Wire places = prim::range(e.length(keys, 2));
    return prim::binary(
        BinaryKind::And, prim::binary(BinaryKind::Less, places, prim::unsqueeze(ends, {1, 2, 3})),
        prim::binary(BinaryKind::GreaterOrEqual, places, prim::unsqueeze(starts, {1, 2, 3})));
  }

  /// Sets the first output, and gives the results. The keys and values include the past.
  Wires attend(Wire queries, Wire keys, Wire values, Wire past, Wire mask, Wire bias) const {
    Expander& e = *queries.expander;
    if (mask) {
      const Wire added =
          prim::where(seenKeys(e, mask, keys), e.constant(Tensor::scalar(0.0F)), filter);
      bias = bias ? bias + added : added;
    }
    Wire offset;
    if (causal) {
      // A single query sees every key, even those of another sequence.
      offset = e.length(keys, 2) * prim::binary(BinaryKind::Equal, e.length(queries, 2), 1);
      if (past) offset = offset + e.length(past, -2);
    }
    Wires results = e.all(op, {queries, transposedKeys(keys), values, bias, {}, {}, offset});
    e.output(e(MergeHeads{}, {results[0]}));
    return results;
  }

  int64_t heads;
  bool causal;
  float filter;
  Attention op;
};

void lowerProjectingAttention(OnnxNode& node) {
  refuseIfSet(node, "past_present_share_buffer");
  refuseIfSet(node, "do_rotary");
  node.ignore("rotary_embedding_dim");
  const PaddedAttention attention(node);
  // The projection comes first, so that its weights are packed whatever the rest waits for.
  ValueId projected = node.emit(MatMul{}, {node.input(0), node.input(1)});
  if (node.hasInput(2)) projected = node.emit(Binary{BinaryKind::Add}, {projected, node.input(2)});
  const ValueId sizes = node.constant(node.find<Ints>("qkv_hidden_sizes"));
  ValueIds inputs =
      node.emitAll(Split{-1, 3, sizes == kNoValue ? Split::Rule::EqualParts : Split::Rule::BySizes},
                   {projected, sizes}, 3);
  for (size_t i = 3; i <= 5; ++i) inputs.push_back(node.input(i));
  const bool givesPresent = node.hasOutput(1);
  auto rule = Expansion::ruleOf([=](Expander& e) {
    const Wire past = e.input(4);
    const auto split = [&](size_t i) { return e(SplitHeads{{attention.heads}}, {e.input(i)}); };
    const Wire keys = afterPast(past ? prim::pick(past, 0, 0) : past, split(1));
    const Wire values = afterPast(past ? prim::pick(past, 0, 1) : past, split(2));
    attention.attend(split(0), keys, values, past, e.input(3), e.input(5));
    if (givesPresent) e.output(1, e(Concat{0, true}, {keys, values}));
  });
  node.become(node.expansionOf(std::move(rule), {}, node.outputCount()), inputs);
}

void lowerMultiHeadAttention(OnnxNode& node) {
  PaddedAttention attention(node);
  if (node.hasOutput(3)) attention.op.rules.reveals = AttentionRules::Stage::Scores;
  node.expand([=](Expander& e) {
    const Wire bias = e.input(3);
    Wire biasStart = e.ints({0});
    Wires parts;
    for (size_t i = 0, last = 0; i < 3; ++i) {
      if (e.input(i)) last = i;
      Wire part = e.input(last);
      // [batch, positions, heads, 2 or 3, depth] holds the inputs after it too.
      if (e.rank(part) == 5) {
        part = e(MergeHeads{},
                 {e.transpose(prim::pick(part, 3, static_cast<int64_t>(i - last)), {0, 2, 1, 3})});
      }
      // Keys and values that are split already come from a cache, and have their bias.
      if (bias && e.rank(part) == 3) {
        const Wire end = biasStart + e.length(part, 2);
        part = part + partOfAxis(bias, 0, std::exchange(biasStart, end), end);
      }
      parts.push_back(asHeads(part, attention.heads));
    }
    const Wire keys = afterPast(e.input(6), parts[1]);
    const Wire values = afterPast(e.input(7), parts[2]);
    const Wires results =
        attention.attend(parts[0], keys, values, e.input(6), e.input(4), e.input(5));
    e.output(1, keys);
    e.output(2, values);
    if (results.size() > 1) e.output(3, results[1]);
  });
}

void lowerGroupQueryAttention(OnnxNode& node) {
  enum Input : uint8_t {
    kPastKeys = 3,
    kLastPositions = 5,
    kTotalLength,
    kCosines,
    kSines,
    kPositions,
    kBias,
    kSinks,
    kQueryNorm = 14,
  };
  refuseIfSet(node, "sliding_window_cache");
  for (const auto* name : {"k_quant_type", "v_quant_type"}) node.choose<int>(name, {"NONE"});
  node.ignore("kv_cache_bit_width");
  const auto sharedHeads = node.require<int64_t>("kv_num_heads");
  const Ints heads{node.require<int64_t>("num_heads"), sharedHeads, sharedHeads};
  const bool causal = node.get<bool>("causal", true);
  const bool rotates = node.get<bool>("do_rotary", false);
  const bool smooths = node.get<int64_t>("smooth_softmax", 0) == 1;
  const RotaryEmbedding rotary{node.get<bool>("rotary_interleaved", false), std::nullopt};
  const RmsNormalization norm{{-1, node.get<float>("qk_norm_epsilon", 1e-6F)}};
  const auto window = node.get<int64_t>("local_window_size", -1);
  const auto stage = node.get<int64_t>("qk_output", 0);
  if (window == 0) node.refuseAttribute("local_window_size", "= 0");
  if (stage < 0 || stage > 2) node.refuseAttribute("qk_output", text("= ", stage));
  const Attention attention{
      {.scale = node.get<float>("scale", 0),
       .softCap = node.get<float>("softcap", 0),
       .window = static_cast<Index>(std::clamp<int64_t>(window, 0, kMaxElements)),
       .reveals = static_cast<AttentionRules::Stage>(stage)},
      true};
  node.expand([=](Expander& e) {
    Wires parts;
    if (!e.input(1)) parts = e.all(SplitHeads{heads}, {e.input(0)});
    for (size_t i = parts.size(); i < 3; ++i)
      parts.push_back(e(SplitHeads{{heads[i]}}, {e.input(i)}));

    // Each sequence's new positions are its last; but a first prompt is padded on the right.
    const Wire total = e.input(kTotalLength);
    const Wire lengths = e.reshape(e.input(kLastPositions), e.ints({-1})) + 1;
    const auto startOf = [&](Wire fresh) {
      const Wire count = e.length(fresh, 2);
      return (lengths - count) * prim::binary(BinaryKind::NotEqual, total, count);
    };
    const Wire offsets = startOf(parts[0]);
    for (size_t i = 0; i < 2; ++i) {
      if (const Wire scale = e.input(kQueryNorm + i)) parts[i] = e(norm, {parts[i], scale});
      if (!rotates) continue;
      parts[i] = e(rotary, {parts[i], e.input(kCosines), e.input(kSines),
                            e.input(kPositions) ? e.input(kPositions) : offsets});
    }
    for (size_t i = 1; i < 3; ++i) {
      Wire past = e.input(kPastKeys + i - 1);
      if (!past) past = prim::slice(parts[i], 2, 0, 0);
      parts[i] = e(TensorScatter{}, {past, parts[i], startOf(parts[i]), total});
      e.output(i, parts[i]);
    }
    const Wire bias = e.input(kBias);
    // The cache may be longer than the bias and the scores.
    for (size_t i = 1; i < 3 && (bias || stage != 0); ++i) {
      parts[i] = partOfAxis(parts[i], 2, e.ints({0}),
                            bias ? e.length(bias, 3) : e.reshape(total, e.ints({1})));
    }
    const Wire sinks =
        e.input(kSinks) || !smooths ? e.input(kSinks) : e.constant(Tensor::scalar(0.0F));
    const Wires results = e.all(attention, {parts[0],
                                            transposedKeys(parts[1]),
                                            parts[2],
                                            bias,
                                            {},
                                            {},
                                            causal ? offsets : Wire(),
                                            lengths,
                                            sinks});
    e.output(0, e(MergeHeads{}, {results[0]}));
    if (results.size() > 1) e.output(3, results[1]);
  });
}

void lowerMicrosoftRotary(OnnxNode& node) {
  // ONNX Runtime reads the scale and never applies it. Packed batches only lift a check.
  node.ignore("scale");
  node.ignore("is_packed_batching");
  expandRotary(node, 2, 1);
}

void lowerMicrosoftCausalConv(OnnxNode& node) {
  if (node.get<int64_t>("ndim", 1) != 1) node.refuseAttribute("ndim");
  lowerCausalConvWithState(node);
}

constexpr auto kMicrosoftAttentionAdapters = std::to_array<Adapter>({
    {"Attention", 1, {2, 6}, {1, 2}, lowerProjectingAttention},
    {"CausalConvWithState", 1, {2, 4}, {1, 2}, lowerMicrosoftCausalConv},
    {"GroupQueryAttention", 1, {1, 16}, {1, 4}, lowerGroupQueryAttention},
    {"LinearAttention", 1, {3, 6}, {1, 2}, lowerLinearAttention},
    {"MultiHeadAttention", 1, {1, 8}, {1, 4}, lowerMultiHeadAttention},
    {"RotaryEmbedding", 1, 4, 1, lowerMicrosoftRotary},
});

}  // namespace

Adapters microsoftAttentionAdapters() { return kMicrosoftAttentionAdapters; }

}  // namespace stridewise::onnx
