#include "onnx/ops/attention.h"

#include <limits>

#include "onnx/import/adapter.h"
#include "onnx/import/primitives.h"
#include "ops/attention/attention.h"
#include "ops/attention/cache.h"
#include "ops/attention/heads.h"
#include "ops/attention/linear_attention.h"
#include "ops/attention/rotary.h"
#include "ops/conv/conv.h"
#include "ops/layout/concat.h"
#include "ops/layout/pad.h"
#include "ops/layout/slice.h"

namespace stridewise::onnx {
namespace {

using kernels::AttentionRules;

void lowerStandardAttention(OnnxNode& node) {
  // The softmax is computed in float32, which is at least what a float16 or float32 model asks.
  node.ignore("softmax_precision");
  const auto heads = node.get<int64_t>("q_num_heads", 0);
  const auto sharedHeads = node.get<int64_t>("kv_num_heads", 0);
  const bool causal = node.get<bool>("is_causal", false);
  // The second product after the scale, the cap, the mask or the softmax.
  const auto mode = node.get<int64_t>("qk_matmul_output_mode", 0);
  if (mode < 0 || mode > 3) node.refuseAttribute("qk_matmul_output_mode", text("= ", mode));
  const bool reveals = node.hasOutput(3);
  const AttentionRules rules{.scale = node.get<float>("scale", 0),
                             .softCap = node.get<float>("softcap", 0),
                             .zeroes = AttentionRules::Zeroes::FullyMasked};
  node.expand([=](Expander& e) {
    const Wire past = e.input(4);
    const Wire queries = asHeads(e.input(0), heads);
    const Wire keys = afterPast(past, asHeads(e.input(1), sharedHeads));
    const Wire values = afterPast(e.input(5), asHeads(e.input(2), sharedHeads));
    const Wire lengths = e.input(6);
    Wires inputs{queries, transposedKeys(keys), values};
    if (reveals) {
      Attention revealing{rules, true};
      revealing.rules.reveals = AttentionRules::Stage::Scores;
      if (mode == 0) revealing.rules.softCap = 0;
      if (mode < 2) e.output(3, e.all(revealing, inputs)[1]);
    }
    inputs.resize(Attention::Input::kLengths + 1);
    if (const Wire mask = e.input(3)) {
      // One that is too short hides the keys past its end.
      const bool isBool = e.dtype(mask) == DType::Bool;
      const Wire hidden =
          e.castLike(e.number(isBool ? 0 : -std::numeric_limits<double>::infinity()), mask);
      const Wire lack = prim::binary(BinaryKind::Max, e.length(keys, 2) - e.length(mask, -1), 0);
      inputs[isBool ? Attention::Input::kVisible : Attention::Input::kMask] =
          e(Pad{}, {mask, e.join({e.ints({0}), lack}), hidden, e.ints({-1})});
    }
    if (causal) {
      inputs[Attention::Input::kOffsets] = past      ? e.length(past, 2)
                                           : lengths ? lengths - e.length(queries, 2)
                                                     : e.ints({0});
    }
    inputs[Attention::Input::kLengths] = lengths;
    Attention attention{rules, true};
    if (reveals && mode >= 2)
      attention.rules.reveals = static_cast<AttentionRules::Stage>(mode - 1);
    const Wires results = e.all(attention, inputs);
    e.output(0, e.rank(e.input(0)) == 4 ? results[0] : e(MergeHeads{}, {results[0]}));
    e.output(1, keys);
    e.output(2, values);
    if (results.size() > 1) e.output(3, results[1]);
  });
}

void lowerStandardRotary(OnnxNode& node) { expandRotary(node, 1, 3); }

void lowerTensorScatter(OnnxNode& node) {
  node.become(TensorScatter{node.get<int64_t>("axis", -2),
                            node.choose<bool>("mode", {"linear", "circular"})});
}

constexpr auto kAttentionAdapters = std::to_array<Adapter>({
    {"Attention", 23, {3, 6}, {1, 4}, lowerStandardAttention},
    {"Attention", 24, {3, 7}, {1, 4}, lowerStandardAttention},
    {"CausalConvWithState", 27, {2, 4}, {1, 2}, lowerCausalConvWithState},
    {"LinearAttention", 27, {3, 6}, {1, 2}, lowerLinearAttention},
    {"RotaryEmbedding", 23, {3, 4}, 1, lowerStandardRotary},
    {"TensorScatter", 24, {2, 3}, 1, lowerTensorScatter},
});

}  // namespace

Wire asHeads(Wire x, int64_t heads) {
  Expander& e = *x.expander;
  return e.rank(x) == 4 ? x : e(SplitHeads{{heads}}, {x});
}

Wire afterPast(Wire past, Wire fresh) {
  return past ? (*fresh.expander)(Concat{2}, {past, fresh}) : fresh;
}

Wire transposedKeys(Wire keys) { return keys.expander->transpose(keys, {0, 1, 3, 2}); }

void expandRotary(OnnxNode& node, size_t cosines, size_t positions) {
  const RotaryEmbedding rotary{node.get<bool>("interleaved", false),
                               node.get<int64_t>("rotary_embedding_dim", 0)};
  const auto heads = node.get<int64_t>("num_heads", 0);
  node.expand([=](Expander& e) {
    const Wire x = e.input(0);
    const auto angles = [&](size_t i) {
      return e.input(positions) ? e.input(i) : prim::unsqueeze(e.input(i), {1});
    };
    const bool isSplit = e.rank(x) == 4;
    // Without a number of heads, the angles are for all of one.
    const int64_t count =
        isSplit || heads != 0
            ? heads
            : e.size(x, -1) / std::max<int64_t>(2 * e.size(e.input(cosines), -1), 1);
    const Wire turned =
        e(rotary, {asHeads(x, count), angles(cosines), angles(cosines + 1), e.input(positions)});
    e.output(isSplit ? turned : e(MergeHeads{}, {turned}));
  });
}

void lowerLinearAttention(OnnxNode& node) {
  node.ignore("chunk_size");
  const auto heads = node.require<int64_t>("q_num_heads");
  const auto sharedHeads = node.require<int64_t>("kv_num_heads");
  const LinearAttention attention{node.get<float>("scale", 0)};
  // A bit for the decay, and one for the rate.
  const int rule = node.choose<int>("update_rule", {"linear", "gated", "delta", "gated_delta"}, 3);
  if (rule != (node.hasInput(4) ? 1 : 0) + (node.hasInput(5) ? 2 : 0)) {
    fail(ErrorCode::Model, "a gated rule, and no other, takes a decay; and a delta rule a beta");
  }
  node.expand([=](Expander& e) {
    const auto split = [&](Wire x, int64_t count) { return e(SplitHeads{{count}}, {x}); };
    Wire decay = e.input(4);
    Wire rate = e.input(5);
    if (decay)
      decay = split(prim::unary(UnaryKind::Exp, e.cast(decay, DType::Float32)), sharedHeads);
    if (rate) rate = e.transpose(split(rate, 1), {0, 3, 2, 1});
    const Wires results =
        e.all(attention, {split(e.input(0), heads), split(e.input(1), sharedHeads),
                          split(e.input(2), sharedHeads), e.input(3), decay, rate});
    e.output(0, e(MergeHeads{}, {results[0]}));
    e.output(1, results[1]);
  });
}

void lowerCausalConvWithState(OnnxNode& node) {
  const bool gates = node.choose<int>("activation", {"none", "silu", "swish"}) != 0;
  node.expand([=](Expander& e) {
    const Wire x = e.input(0);
    const Wire weights = e.input(1);
    const Wire padded =
        e.input(3)
            ? afterPast(e.input(3), x)
            : e(Pad{}, {x, e.join({e.length(weights, 2) - 1, e.ints({0})}), {}, e.ints({2})});
    const Wire y = e(Conv{{}, e.size(weights, 0)}, {padded, weights, e.input(2)});
    e.output(0, gates ? y * prim::unary(UnaryKind::Sigmoid, y) : y);
    e.output(1, e(Slice{}, {padded, e.length(x, 2), e.ints({kMaxElements}), e.ints({2})}));
  });
}

Adapters attentionAdapters() { return kAttentionAdapters; }

}  // namespace stridewise::onnx
