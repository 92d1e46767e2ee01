#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// For each value, the int32 position at which it would keep an ascending vector in order. NaN is
/// the largest value. Inputs: the vector and the values.
struct SearchSorted {
  static constexpr std::string_view kName = "SearchSorted";
  /// A value goes after the elements that equal it.
  bool afterEquals = false;

  auto attributes() { return std::tie(afterEquals); }
  static Types infer(Operands in);
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
