#include "graph/optimize/passes/fuse_clamp.h"

#include <cmath>

#include "graph/optimize/passes/product_patterns.h"
#include "ops/conv/conv.h"
#include "ops/matmul/matmul.h"

namespace stridewise {
namespace {

/// Reads an optional bound of a Clip into `bound`; false unless it is omitted or a plain number.
bool readClipBound(const Rewriter& rewriter, ValueId id, float& bound) {
  if (id == kNoValue) return true;
  const Tensor* constant = rewriter.constantOf(id);
  if (constant == nullptr || constant->rank() != 0) return false;
  bound = constant->element<float>(0);
  return !std::isnan(bound);
}

std::optional<kernels::Clamp> clampOf(const Rewriter& rewriter, const Node& node) {
  if (const auto* unary = node.op.as<Unary>(); unary != nullptr && unary->kind == UnaryKind::Relu) {
    return kernels::Clamp{.low = 0};
  }
  kernels::Clamp clamp;
  if (node.op.as<Clip>() != nullptr && readClipBound(rewriter, inputOf(node, 1), clamp.low) &&
      readClipBound(rewriter, inputOf(node, 2), clamp.high)) {
    return clamp;
  }
  return std::nullopt;
}

template <class Packed>
bool clampStoreOf(Rewriter& rewriter, const Node& node, const kernels::Clamp& clamp) {
  const Node* producer = rewriter.soleProducer<Packed>(node.inputs[0]);
  if (producer == nullptr) return false;
  Packed op = *producer->op.as<Packed>();
  if (op.clamp.isActive()) return false;
  op.clamp = clamp;
  rewriter.replace(node, std::move(op), producer->inputs);
  return true;
}

}  // namespace

void fuseClamp(Rewriter& rewriter, const Node& node) {
  const std::optional<kernels::Clamp> clamp = clampOf(rewriter, node);
  if (!clamp || rewriter.typeOf(node.outputs[0]).dtype != DType::Float32) return;
  if (!clampStoreOf<PackedConv>(rewriter, node, *clamp)) {
    clampStoreOf<PackedMatMul>(rewriter, node, *clamp);
  }
}

}  // namespace stridewise
