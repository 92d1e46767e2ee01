#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// Keeps one triangle of the last two axes, and zeroes the rest. Inputs: x, and optionally the
/// diagonal that bounds it: 0 is the main one, and positive ones lie above.
struct Trilu {
  static constexpr std::string_view kName = "Trilu";
  bool upper = true;

  auto attributes() { return std::tie(upper); }
  static Types infer(Operands in);
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
