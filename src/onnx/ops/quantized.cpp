#include "onnx/import/adapter.h"
#include "ops/quantized/matmul_integer.h"
#include "ops/quantized/quantize.h"

namespace stridewise::onnx {
namespace {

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

constexpr auto kQuantizedAdapters = std::to_array<Adapter>({
    {"DequantizeLinear", 10, {2, 3}, 1, lowerDequantizeLinear},
    {"DynamicQuantizeLinear", 11, 1, 3, lowerTo<DynamicQuantizeLinear>},
    {"MatMulInteger", 10, {2, 4}, 1, lowerTo<MatMulInteger>},
    {"QuantizeLinear", 10, {2, 3}, 1, lowerQuantizeLinear},
});

}  // namespace

Adapters quantizedAdapters() { return kQuantizedAdapters; }

}  // namespace stridewise::onnx
