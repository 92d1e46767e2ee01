#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// A view of each whole window of `size` elements along `axis`, one every `step`. That axis counts
/// the windows, and a new last one runs through each.
struct Unfold {
  static constexpr std::string_view kName = "Unfold";
  int64_t axis = -1;
  int64_t size = 1;
  int64_t step = 1;

  auto attributes() { return std::tie(axis, size, step); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
