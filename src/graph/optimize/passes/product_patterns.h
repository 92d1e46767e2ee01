#pragma once

#include "graph/optimize/passes/patterns.h"

// What the passes over products and convolutions share.
namespace stridewise {

inline ValueId inputOf(const Node& node, size_t i) {
  return i < node.inputs.size() ? node.inputs[i] : kNoValue;
}

/// The node's inputs with one of them set, even past the end.
ValueIds inputsWith(const Node& node, size_t i, ValueId value);

/// A constant that is not empty and can be rewritten without existing twice; else null.
const Tensor* ownWeights(const Rewriter& rewriter, ValueId id);

/// A float32 constant as a contiguous vector of `length`, if broadcasting it against a tensor of
/// that rank and length along `axis` varies it along no other axis. Otherwise no tensor.
Tensor constantAlongAxis(const Rewriter& rewriter, ValueId id, size_t rank, size_t axis,
                         Index length);

}  // namespace stridewise
