#include "graph/optimize/passes/pack_weights.h"

#include "graph/optimize/passes/product_patterns.h"
#include "ops/conv/conv.h"
#include "ops/matmul/gemm.h"
#include "ops/matmul/matmul.h"
#include "ops/quantized/matmul_integer.h"

namespace stridewise {
namespace {

/// Panels pad a narrower matrix to more than twice its size, and gain little for it.
bool fillsPanels(const Tensor& matrix) {
  return matrix.rank() == 2 && matrix.dim(1) >= kernels::kPanelWidth<float> / 2;
}

void packConv(Rewriter& rewriter, const Node& node, const Conv& conv, const Tensor& weights) {
  if (weights.dtype() != DType::Float32) return;
  const PackedConv packed{conv, weights.shape()};
  rewriter.replace(node, packed, inputsWith(node, 1, rewriter.addConstant(packed.pack(weights))));
}

void packMatMul(Rewriter& rewriter, const Node& node, const Tensor& weights) {
  if (weights.dtype() != DType::Float32 || !fillsPanels(weights)) return;
  rewriter.replace(node, PackedMatMul{weights.dim(1)},
                   {node.inputs[0], rewriter.addConstant(packMatrix(weights))});
}

void packGemm(Rewriter& rewriter, const Node& node, const Gemm& gemm, const Tensor& given) {
  const Tensor weights = gemm.transposesB ? given.permuted({1, 0}) : given;
  if (weights.dtype() != DType::Float32 || !fillsPanels(weights) || gemm.transposesA ||
      gemm.alpha != 1 || gemm.beta != 1) {
    return;
  }
  ValueId biasId = inputOf(node, 2);
  if (biasId != kNoValue) {
    const Tensor bias = constantAlongAxis(rewriter, biasId, 2, 1, weights.dim(1));
    if (!bias) return;
    biasId = rewriter.addConstant(bias);
  }
  rewriter.replace(node, PackedMatMul{weights.dim(1), true},
                   {node.inputs[0], rewriter.addConstant(packMatrix(weights)), biasId});
}

void packMatMulInteger(Rewriter& rewriter, const Node& node, const Tensor& weights) {
  const Tensor* zeroPoint = rewriter.constantOf(inputOf(node, 3));
  if (!fillsPanels(weights) || (zeroPoint == nullptr && inputOf(node, 3) != kNoValue)) return;
  const PackedByteMatrix packed =
      packByteMatrix(weights, zeroPoint != nullptr ? *zeroPoint : Tensor());
  rewriter.replace(node, PackedMatMulInteger{weights.dim(0)},
                   {node.inputs[0], rewriter.addConstant(packed.panels), inputOf(node, 2),
                    rewriter.addConstant(packed.zeroPoints)});
}

}  // namespace

void packWeights(Rewriter& rewriter, const Node& node) {
  const Tensor* constant = ownWeights(rewriter, inputOf(node, 1));
  if (constant == nullptr) return;
  // A copy of the view, since adding constants moves them.
  const Tensor weights = *constant;
  if (const auto* conv = node.op.as<Conv>()) {
    packConv(rewriter, node, *conv, weights);
  } else if (const auto* gemm = node.op.as<Gemm>()) {
    packGemm(rewriter, node, *gemm, weights);
  } else if (node.op.as<MatMul>() != nullptr) {
    packMatMul(rewriter, node, weights);
  } else if (node.op.as<MatMulInteger>() != nullptr) {
    packMatMulInteger(rewriter, node, weights);
  }
}

}  // namespace stridewise
