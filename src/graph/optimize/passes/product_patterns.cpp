#include "graph/optimize/passes/product_patterns.h"

#include "kernels/copy/copy.h"
#include "ops/layout/reshape.h"

namespace stridewise {
namespace {

constexpr Index kMostCopiedWeights = 16384;

}  // namespace

ValueIds inputsWith(const Node& node, size_t i, ValueId value) {
  ValueIds inputs = node.inputs;
  if (inputs.size() <= i) inputs.resize(i + 1, kNoValue);
  inputs[i] = value;
  return inputs;
}

const Tensor* ownWeights(const Rewriter& rewriter, ValueId id) {
  const Tensor* weights = rewriter.constantOf(id);
  if (weights == nullptr || weights->size() == 0 || rewriter.uses(id) != 1) return nullptr;
  // Another subgraph may have them too.
  return weights->size() <= kMostCopiedWeights || weights->storage().isUnique() ? weights : nullptr;
}

Tensor constantAlongAxis(const Rewriter& rewriter, ValueId id, size_t rank, size_t axis,
                         Index length) {
  const Tensor* constant = rewriter.constantOf(id);
  if (constant == nullptr || constant->dtype() != DType::Float32 || constant->rank() > rank) {
    return {};
  }
  const size_t missing = rank - constant->rank();
  const bool runsAlongAxis =
      axis >= missing && constant->dim(axis - missing) == length && constant->size() == length;
  if (constant->size() != 1 && !runsAlongAxis) return {};
  return kernels::contiguous(reshaped(*constant, {constant->size()}).broadcastTo({length}));
}

}  // namespace stridewise
