#pragma once

#include "ops/layout/reshape.h"

namespace stridewise {

/// A view without some axes of size 1. Inputs: x and, unless all such axes go, the axes.
struct Squeeze {
  static constexpr std::string_view kName = "Squeeze";

  static Types infer(Operands in);
  static void run(Inputs in, Outputs& out) { Reshape::run(in, out); }
  static bool movesInput(size_t i) { return i == 0; }
  static bool isIdentity(Operands in, const Type& out) { return !in.has(1) && in[0] == out; }
};

/// A view with new axes of size 1. Inputs: x, and where the new axes are in the result.
struct Unsqueeze {
  static constexpr std::string_view kName = "Unsqueeze";

  static Types infer(Operands in);
  static void run(Inputs in, Outputs& out) { Reshape::run(in, out); }
  static bool movesInput(size_t i) { return i == 0; }
};

}  // namespace stridewise
