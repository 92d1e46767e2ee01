#pragma once

#include <optional>
#include <vector>

#include "tensor/tensor.h"

namespace stridewise {

/// The subgraphs of a node, as its operator sees them. The graph supplies the values that they
/// capture, so the operator passes only the inputs that a subgraph declares.
class Subgraphs {
 public:
  Subgraphs() = default;
  Subgraphs(const Subgraphs&) = delete;
  Subgraphs& operator=(const Subgraphs&) = delete;
  virtual ~Subgraphs() = default;

  /// The types of a subgraph's outputs. The last call from `infer` decides what it is built for.
  /// If it cannot take those inputs this throws, and so will running it.
  virtual Types infer(size_t which, const Types& inputs) = 0;

  /// Only in `run`. The subgraph may overwrite an input that nothing else holds.
  // NOLINTNEXTLINE(performance-unnecessary-value-param): the override takes them over.
  virtual std::vector<Tensor> run(size_t /*which*/, std::vector<Tensor> /*inputs*/) { return {}; }

  /// How many subgraphs lie around the node.
  size_t depth = 0;
};

}  // namespace stridewise
