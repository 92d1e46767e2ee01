#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// Gives each index a new axis of `depth` elements, all off but the one that it names. A negative
/// index counts from the end, and one out of range names none. Inputs: the indices, the depth, and
/// the values off and on. Floats among the first two are truncated.
struct OneHot {
  static constexpr std::string_view kName = "OneHot";
  int64_t axis = -1;

  auto attributes() { return std::tie(axis); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
