#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// Runs the first of its two subgraphs if its input, a bool with one element, is true, and
/// otherwise the second.
struct If {
  static constexpr std::string_view kName = "If";
  static constexpr OpTraits kTraits{.impure = true, .takesContainers = true, .checksItself = true};

  /// What holds of both branches. One that cannot take its inputs cannot be the one that runs.
  static Types infer(Operands in);
  static void run(Inputs in, Outputs& out);
};

/// The value of a condition, if it is known. Throws unless it may be one bool.
std::optional<bool> knownCondition(const Operand& condition);
bool conditionOf(const Tensor& condition);

}  // namespace stridewise
