#include "graph/optimize/passes/fold_conv_affine.h"

#include <cmath>

#include "graph/optimize/passes/product_patterns.h"
#include "ops/conv/conv.h"
#include "ops/core/eager.h"
#include "ops/layout/reshape.h"
#include "ops/norm/batch_norm.h"

namespace stridewise {
namespace {

/// A Conv with float32 constants that nothing else needs unchanged, and one reader.
const Node* foldableConv(const Rewriter& rewriter, ValueId id) {
  const Node* conv = rewriter.soleProducer<Conv>(id);
  if (conv == nullptr) return nullptr;
  const Tensor* weights = ownWeights(rewriter, conv->inputs[1]);
  const ValueId bias = inputOf(*conv, 2);
  const bool folds = weights != nullptr && weights->dtype() == DType::Float32 &&
                     (bias == kNoValue || rewriter.constantOf(bias) != nullptr);
  return folds ? conv : nullptr;
}

/// Makes `node` the convolution, with its result times `factor` plus `offset`. Either may be
/// absent.
void foldIntoConv(Rewriter& rewriter, const Node& node, const Node& conv, const Tensor& factor,
                  const Tensor& offset) {
  // An infinite factor gives NaN where the sum is 0, but would give it wherever a term is.
  for (Index i = 0; i < factor.size(); ++i) {
    if (!std::isfinite(factor.element<float>(i))) return;
  }
  const Tensor weights = *rewriter.constantOf(conv.inputs[1]);
  const Tensor* oldBias = rewriter.constantOf(inputOf(conv, 2));
  Tensor bias = oldBias != nullptr ? *oldBias : Tensor::zeros(DType::Float32, {weights.dim(0)});
  ValueId weightsId = conv.inputs[1];
  if (factor) {
    Extents perFilter(weights.rank(), 1);
    perFilter[0] = weights.dim(0);
    const Binary multiply{BinaryKind::Mul};
    weightsId = rewriter.addConstant(evaluate(multiply, {weights, reshaped(factor, perFilter)}));
    bias = evaluate(multiply, {bias, factor});
  }
  if (offset) bias = evaluate(Binary{BinaryKind::Add}, {bias, offset});
  rewriter.replace(node, conv.op, {conv.inputs[0], weightsId, rewriter.addConstant(bias)});
}

void foldBatchNorm(Rewriter& rewriter, const Node& node, const BatchNorm& norm) {
  const Node* conv = foldableConv(rewriter, node.inputs[0]);
  const auto statistic = [&](size_t i) { return rewriter.constantOf(node.inputs[i]); };
  if (conv == nullptr || !norm.spatial || !statistic(1) || !statistic(2) || !statistic(3) ||
      !statistic(4)) {
    return;
  }
  const BatchNorm::Affine affine =
      norm.affine(*statistic(1), *statistic(2), *statistic(3), *statistic(4), DType::Float32);
  foldIntoConv(rewriter, node, *conv, affine.factor, affine.offset);
}

}  // namespace

void foldConvAffine(Rewriter& rewriter, const Node& node) {
  if (const auto* norm = node.op.as<BatchNorm>()) {
    foldBatchNorm(rewriter, node, *norm);
    return;
  }
  const bool scales = isBinary(node, BinaryKind::Mul);
  if (!scales && !isBinary(node, BinaryKind::Add)) return;
  for (const size_t side : {0, 1}) {
    const Node* conv = foldableConv(rewriter, node.inputs[side]);
    if (conv == nullptr) continue;
    const Tensor& weights = *rewriter.constantOf(conv->inputs[1]);
    const Tensor values =
        constantAlongAxis(rewriter, node.inputs[1 - side], weights.rank(), 1, weights.dim(0));
    if (!values) continue;
    foldIntoConv(rewriter, node, *conv, scales ? values : Tensor(), scales ? Tensor() : values);
    return;
  }
}

}  // namespace stridewise
