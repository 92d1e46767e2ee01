#include "graph/optimize/passes/product_patterns.h"

#include "kernels/copy/copy.h"
#include "ops/conv/conv.h"
#include "ops/layout/reshape.h"
#include "ops/matmul/matmul.h"
#include "ops/quantized/matmul_integer.h"

namespace stridewise {

ValueIds inputsWith(const Node& node, size_t i, ValueId value) {
  ValueIds inputs = node.inputs;
  if (inputs.size() <= i) inputs.resize(i + 1, kNoValue);
  inputs[i] = value;
  return inputs;
}

const Tensor* ownWeights(const Rewriter& rewriter, ValueId id) {
  const Tensor* weights = rewriter.constantOf(id);
  if (weights == nullptr || weights->size() == 0 || rewriter.uses(id) != 1) return nullptr;
  // A view of weights that are also read in another order, as with a tied embedding.
  return weights->isContiguous() || weights->storage().isUnique() ? weights : nullptr;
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

std::optional<OpenSum> findOpenSum(const Rewriter& rewriter, ValueId id) {
  if (rewriter.typeOf(id).dtype != DType::Float32) return std::nullopt;
  std::optional<OpenSum> sum;
  if (const Node* matMul = rewriter.soleProducer<PackedMatMul>(id)) {
    if (!matMul->op.as<PackedMatMul>()->clamp.isActive()) sum = {matMul, 2};
  } else if (const Node* conv = rewriter.soleProducer<PackedConv>(id)) {
    const PackedConv& op = *conv->op.as<PackedConv>();
    if (!op.clamp.isActive() && !op.isDepthwise(DType::Float32)) sum = {conv, 2};
  } else if (const Node* integer = rewriter.soleProducer<PackedMatMulInteger>(id)) {
    sum = {integer, PackedMatMulInteger::kBias};
  }
  return sum && inputOf(*sum->node, sum->biasInput + 1) == kNoValue ? sum : std::nullopt;
}

}  // namespace stridewise
