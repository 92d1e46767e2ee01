#include "ops/matmul/matmul.h"

#include <array>

#include "onnx/import/adapter.h"
#include "ops/elementwise/elementwise.h"
#include "ops/layout/reshape.h"
#include "ops/matmul/gemm.h"
#include "ops/quantized/matmul_integer.h"
#include "ops/quantized/quantize.h"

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

QuantizationGroups readQuantizationGroups(OnnxNode& node) {
  return {node.opset() >= 13 ? node.get<int64_t>("axis", 1) : 1,
          node.opset() >= 21 ? node.get<int64_t>("block_size", 0) : 0};
}

/// A dtype attribute in which 0 means none.
std::optional<DType> readOptionalDType(OnnxNode& node, std::string_view name, int since) {
  if (node.opset() < since || node.get<int64_t>(name, 0) == 0) return std::nullopt;
  return node.find<DType>(name);
}

void lowerQuantizeLinear(OnnxNode& node) {
  // It concerns only 8-bit floats, which are refused as dtypes.
  if (node.opset() >= 19) node.ignore("saturate");
  node.become(QuantizeLinear{readQuantizationGroups(node),
                             readOptionalDType(node, "output_dtype", 21),
                             readOptionalDType(node, "precision", 23)});
}

void lowerDequantizeLinear(OnnxNode& node) {
  node.become(
      DequantizeLinear{readQuantizationGroups(node), readOptionalDType(node, "output_dtype", 23)});
}

constexpr auto kProductAdapters = std::to_array<Adapter>({
    {"DequantizeLinear", 10, {2, 3}, 1, lowerDequantizeLinear},
    {"DynamicQuantizeLinear", 11, 1, 3, lowerTo<DynamicQuantizeLinear>},
    {"Gemm", 1, 3, 1, lowerGemm},
    {"Gemm", 11, {2, 3}, 1, lowerGemm},
    {"Gemm", 29, {2, 3}, 1, lowerGemmOfAnyRank},
    {"MatMul", 1, 2, 1, lowerTo<MatMul>},
    {"MatMulInteger", 10, {2, 4}, 1, lowerTo<MatMulInteger>},
    {"QuantizeLinear", 10, {2, 3}, 1, lowerQuantizeLinear},
});

}  // namespace

Adapters productAdapters() { return kProductAdapters; }

}  // namespace stridewise::onnx
