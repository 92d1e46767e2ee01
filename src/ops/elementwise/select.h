#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// NumPy's where: x where the condition is not zero, and y elsewhere. All three broadcast, and x
/// and y are promoted. Inputs: the condition, x and y.
struct Where {
  static constexpr std::string_view kName = "Where";

  static Types infer(Operands in);
  static void run(Inputs in, Outputs& out);
  static bool movesInput(size_t i) { return i > 0; }
};

/// The strict form: a bool condition, one dtype for x and y, and one shape for all three.
struct Select {
  static constexpr std::string_view kName = "Select";

  static Types infer(Operands in);
  static void run(Inputs in, Outputs& out) { Where::run(in, out); }
  static bool movesInput(size_t i) { return i > 0; }
};

}  // namespace stridewise
