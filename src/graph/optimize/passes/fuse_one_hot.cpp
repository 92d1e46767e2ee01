#include "graph/optimize/passes/fuse_one_hot.h"

#include <cmath>

#include "graph/optimize/passes/product_patterns.h"
#include "ops/elementwise/cast.h"
#include "ops/matmul/one_hot_matmul.h"
#include "ops/matmul/packed_matmul.h"

namespace stridewise {
namespace {

bool countsAlongLastAxis(const Tensor& classes, Index count) {
  if (classes.rank() == 0 || classes.shape().back() != count || classes.size() != count) {
    return false;
  }
  for (Index i = 0; i < count; ++i) {
    if (classes.element<double>(i) != static_cast<double>(i)) return false;
  }
  return true;
}

}  // namespace

void fuseOneHot(Rewriter& rewriter, const Node& node) {
  const auto* product = node.op.as<PackedMatMul>();
  if (product == nullptr || product->weights.coding.format != kernels::WeightFormat::Float32)
    return;
  const Node* cast = rewriter.producer<Cast>(node.inputs[0]);
  if (cast == nullptr || rewriter.typeOf(node.outputs[0]).dtype != DType::Float32) return;
  const Node* equal = binaryProducer(rewriter, cast->inputs[0], BinaryKind::Equal);
  if (equal == nullptr) return;
  const Tensor& panels = *rewriter.constantOf(node.inputs[1]);
  for (const size_t side : {0, 1}) {
    const Type& ids = rewriter.typeOf(equal->inputs[side]);
    const Tensor* classes = rewriter.constantOf(equal->inputs[1 - side]);
    if (classes == nullptr || !countsAlongLastAxis(*classes, panels.dim(1)) || !ids.ranked ||
        ids.dtype != classes->dtype() || ids.rank() < classes->rank() || !ids.dims.back().is(1)) {
      continue;
    }
    // Zero times a weight that is not finite is NaN, in every row.
    const std::span weights(panels.data<float>(), static_cast<size_t>(panels.size()));
    if (!std::ranges::all_of(weights, [](float weight) { return std::isfinite(weight); })) return;
    rewriter.replace(node, OneHotMatMul{product->weights.columns},
                     {equal->inputs[side], node.inputs[1]});
    return;
  }
}

}  // namespace stridewise
