#pragma once

#include <optional>

#include "graph/ir/builder.h"

namespace stridewise {

/// Computes nodes whose inputs are all constants, within a budget of memory.
class Folder {
 public:
  /// For a model whose weights are yet to be packed. It leaves their packing, and the widening of
  /// small matrices too, and adds enough to the budget to compute with each constant of `source`.
  void expectWeights(const Program& source);

  /// The node's outputs; nothing if an input is not constant, if they would be far larger than its
  /// inputs, if they are narrow weights made wide (graph/ir/widening.h), or if the budget is spent.
  /// The node then stays, and runs with the graph.
  std::optional<Tensors> fold(const Program& program, const Builder::Checked& node);

 private:
  bool leavesForLater(const Program& program, const Builder::Checked& node) const;

  bool expectsWeights_ = false;
  double bytesLeft_ = kMaxFoldedBytes;
};

}  // namespace stridewise
