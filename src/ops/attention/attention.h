#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// `softmax(queries × keys × scale + mask) × values` along the last axis, in float32. Inputs: the
/// queries, the transposed keys and the values, each of a known rank of 2 or more, and optionally
/// the mask. They broadcast as they would in the separate operators.
struct Attention {
  static constexpr std::string_view kName = "Attention";
  float scale = 1;

  auto attributes() { return std::tie(scale); }
  static Types infer(Operands in);
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
