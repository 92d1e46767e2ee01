#pragma once

#include "kernels/attention/attention.h"
#include "ops/core/op.h"

namespace stridewise {

/// `softmax(queries × keys × scale + mask) × values` along the last axis, computed in float32.
///
/// The inputs are those of `kernels::AttentionOperands`, which broadcast as they would in separate
/// operators; so the keys come transposed. The last three are only for [batch, heads, queries,
/// ...]: offsets and lengths have one element or one for each batch, and sinks one or one for each
/// head. A second output is the stage that the rules reveal.
struct Attention {
  static constexpr std::string_view kName = "Attention";
  using Input = kernels::AttentionOperands::Role;

  kernels::AttentionRules rules = {};
  /// The shapes are [batch, heads, ...], and each head of the keys and values serves an equal run
  /// of the queries' heads.
  bool groupsHeads = false;
  /// A mask may be larger than the scores. Otherwise it broadcasts to them.
  bool masksStretch = false;

  auto attributes() { return std::tie(rules, groupsHeads, masksStretch); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
