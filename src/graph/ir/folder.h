#pragma once

#include <optional>

#include "graph/ir/builder.h"

namespace stridewise {

/// Computes nodes whose inputs are all constants, within a budget of memory.
class Folder {
 public:
  /// Adds enough to the budget to widen each constant of `source`.
  void allowWidening(const Program& source);

  /// The node's outputs; nothing if an input is not constant, if they would be far larger than its
  /// inputs, or if the budget is spent. The node then stays, and runs with the graph.
  std::optional<Tensors> fold(const Program& program, const Builder::Checked& node);

 private:
  double bytesLeft_ = kMaxFoldedBytes;
};

}  // namespace stridewise
