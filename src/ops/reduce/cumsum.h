#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// Running sums. Inputs: x and the axis.
struct CumSum {
  static constexpr std::string_view kName = "CumSum";
  /// Each sum leaves out its own element.
  bool exclusive = false;
  /// The sums run from the end.
  bool reverse = false;
  /// Integers and bools widen to 64 bits.
  bool followsNumpy = false;

  auto attributes() { return std::tie(exclusive, reverse, followsNumpy); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
