#pragma once

#include <string>
#include <vector>

#include "ops/core/operand.h"

namespace stridewise {

/// An Einstein sum with one label for each axis: its letter, or under an ellipsis the number of the
/// axis, counting from 1 at the ellipsis's end.
struct EinsumEquation {
  static constexpr size_t kLabelCount = 128;
  static constexpr size_t kMaxOperands = 64;

  /// Nothing if an ellipsis stands for an unknown number of axes. `ranks` has one for each operand.
  static std::optional<EinsumEquation> parse(std::string_view equation,
                                             const std::vector<std::optional<size_t>>& ranks);

  std::vector<std::string> inputs;
  std::string output;
};

}  // namespace stridewise
