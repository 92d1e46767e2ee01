#include "onnx/format/types.h"
#include "onnx/import/adapter.h"
#include "onnx/ops/products.h"
#include "ops/elementwise/elementwise.h"
#include "ops/layout/reshape.h"
#include "ops/quantized/integer_product.h"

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
  // It concerns only 8-bit floats, which only weights may have.
  if (node.opset() >= 19) node.ignore("saturate");
  const auto asked =
      narrowTypeFromCode(node.opset() >= 21 ? node.get<int64_t>("output_dtype", 0) : 0);
  becomeQuantizeLinear(node,
                       {readQuantizationGroups(node),
                        asked ? holderOf(*asked) : readOptionalDType(node, "output_dtype", 21),
                        readOptionalDType(node, "precision", 23)},
                       asked ? asked : node.narrowTypeOf(2));
}

void lowerDequantizeLinear(OnnxNode& node) {
  node.become(
      DequantizeLinear{readQuantizationGroups(node), readOptionalDType(node, "output_dtype", 23)});
}

/// Up to this many products of bytes add up exactly in float32.
constexpr Index kMostExactTaps = (1 << 24) / (255 * 255);

Wire convolveIntegers(const Conv& conv, Wire x, Wire weights, Wire zeroPoint,
                      Wire weightZeroPoint) {
  Expander& e = *x.expander;
  Extents shape;
  for (size_t axis = 0; axis < e.rank(weights); ++axis) {
    shape.push_back(static_cast<Index>(e.size(weights, static_cast<int64_t>(axis))));
  }
  const IntegerProduct product{shape, e.dtype(weights), conv};
  requireBytes(e.type(weights), "the weights");
  const Wire sums =
      e(product, {x, e(Prepack{product.packer()}, {weights}), {}, {}, zeroPoint, weightZeroPoint});
  const int64_t count = e.type(weights).elementCount().value();
  const bool isDepthwise = PackedConv{conv, shape}.isDepthwise(DType::Float32);
  if (count > 0 && !(isDepthwise && count / shape[0] <= kMostExactTaps)) return sums;
  // One channel gives a dot product nothing to sum, and the float kernel is exact here.
  const Wire one = e.constant(Tensor::scalar(1.0F));
  return e.cast(e(conv, {e(DequantizeLinear{}, {x, one, zeroPoint}),
                         e(DequantizeLinear{{.axis = 0}}, {weights, one, weightZeroPoint})}),
                DType::Int32);
}

void lowerConvInteger(OnnxNode& node) {
  node.expand(
      [conv = readConv(node)](Expander& e) {
        e.output(convolveIntegers(conv, e.input(0), e.input(1), e.input(2), e.input(3)));
      },
      {DType::Int32});
}

void lowerQLinearConv(OnnxNode& node) {
  node.expand([conv = readConv(node)](Expander& e) { e.output(quantizedConv(conv, e.input(0))); },
              {Expansion::Result::like(7)});
}

void lowerQLinearMatMul(OnnxNode& node) {
  node.expand(
      [](Expander& e) {
        Wire scale = e.input(1);
        if (e.rank(scale) == 1 && e.size(scale, 0) != 1) scale = e.reshape(scale, e.ints({-1, 1}));
        const Wire sums = e(MatMulInteger{}, {e.input(0), e.input(3), e.input(2), e.input(5)});
        e.output(requantized(sums, jointScale(scale, e.input(4)), e.input(6), e.input(7)));
      },
      {Expansion::Result::like(7)});
}

constexpr auto kQuantizedAdapters = std::to_array<Adapter>({
    {"ConvInteger", 10, {2, 4}, 1, lowerConvInteger},
    {"DequantizeLinear", 10, {2, 3}, 1, lowerDequantizeLinear},
    {"DynamicQuantizeLinear", 11, 1, 3, lowerTo<DynamicQuantizeLinear>},
    {"MatMulInteger", 10, {2, 4}, 1, lowerTo<MatMulInteger>},
    {"QLinearConv", 10, {8, 9}, 1, lowerQLinearConv},
    {"QLinearMatMul", 10, 8, 1, lowerQLinearMatMul},
    {"QuantizeLinear", 10, {2, 3}, 1, lowerQuantizeLinear},
});

}  // namespace

Wire jointScale(Wire a, Wire b) {
  return a.expander->cast(a, DType::Float32) * a.expander->cast(b, DType::Float32);
}

Wire requantized(Wire sums, Wire scale, Wire resultScale, Wire resultZeroPoint) {
  Expander& e = *sums.expander;
  const Wire factor = scale / e.cast(resultScale, DType::Float32);
  return e(QuantizeLinear{}, {e.cast(sums, DType::Float32) * factor,
                              e.constant(Tensor::scalar(1.0F)), resultZeroPoint});
}

Wire quantizedConv(const Conv& conv, Wire x) {
  Expander& e = *x.expander;
  Wire sums = convolveIntegers(conv, x, e.input(3), e.input(2), e.input(5));
  Ints sizes(e.rank(e.input(3)) - 1, 1);
  sizes[0] = e.size(e.input(3), 0);
  const auto perFilter = [&](Wire values) {
    return e.reshape(e(Expand{}, {values, e.ints({sizes[0]})}), e.ints(sizes));
  };
  if (e.input(8)) sums = sums + perFilter(e.input(8));
  return requantized(sums, perFilter(jointScale(e.input(1), e.input(4))), e.input(6), e.input(7));
}

void becomeQuantizeLinear(OnnxNode& node, const QuantizeLinear& op,
                          std::optional<NarrowType> narrow) {
  if (!narrow) return node.become(op);
  const DType holder = holderOf(*narrow);
  if (isFloat(holder)) refuseNarrowType(*narrow);
  const int count = 1 << bitsOf(*narrow);
  const int least = holder == DType::Int8 ? -count / 2 : 0;
  const auto bound = [&](int value) {
    return node.constant(Tensor::scalar(static_cast<int8_t>(value)).reinterpreted(holder));
  };
  node.become(Clip{}, {node.emit(op, node.inputs()), bound(least), bound(least + count - 1)});
}

Adapters quantizedAdapters() { return kQuantizedAdapters; }

}  // namespace stridewise::onnx
