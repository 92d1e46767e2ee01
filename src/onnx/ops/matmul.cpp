#include "ops/matmul/matmul.h"

#include <array>

#include "onnx/import/adapter.h"
#include "ops/elementwise/elementwise.h"
#include "ops/layout/reshape.h"
#include "ops/matmul/gemm.h"

namespace stridewise::onnx {
namespace {

Gemm readGemm(OnnxNode& node) {
  return {node.get<float>("alpha", 1), node.get<float>("beta", 1), node.get<bool>("transA", false),
          node.get<bool>("transB", false)};
}

void lowerGemm(OnnxNode& node) {
  // Before opset 7 this only permitted the broadcasting that has been automatic since.
  if (node.opset() < 7) node.ignore("broadcast");
  node.become(readGemm(node));
}

void lowerGemmOfAnyRank(OnnxNode& node) {
  Gemm gemm = readGemm(node);
  if (gemm.transposesA || gemm.alpha != 1 || gemm.beta != 1) {
    gemm.takesAnyRank = true;
    node.become(gemm);
    return;
  }
  // A packed Gemm takes only a matrix, but a packed MatMul any rank. Either order of the two axes
  // checks that B is a matrix.
  const Transpose order{gemm.transposesB ? Ints{1, 0} : Ints{0, 1}};
  const ValueIds factors{node.input(0), node.emit(order, {node.input(1)})};
  if (node.hasInput(2)) {
    node.become(Binary{BinaryKind::Add}, {node.emit(MatMul{}, factors), node.input(2)});
  } else {
    node.become(MatMul{}, factors);
  }
}

constexpr auto kMatmulAdapters = std::to_array<Adapter>({
    {"Gemm", 1, 3, 1, lowerGemm},
    {"Gemm", 11, {2, 3}, 1, lowerGemm},
    {"Gemm", 29, {2, 3}, 1, lowerGemmOfAnyRank},
    {"MatMul", 1, 2, 1, lowerTo<MatMul>},
});

}  // namespace

Adapters matmulAdapters() { return kMatmulAdapters; }

}  // namespace stridewise::onnx
