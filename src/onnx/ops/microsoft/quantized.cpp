#include <array>
#include <numeric>

#include "onnx/import/adapter.h"
#include "onnx/ops/products.h"
#include "ops/conv/pool.h"
#include "ops/elementwise/cast.h"
#include "ops/elementwise/elementwise.h"
#include "ops/elementwise/select.h"
#include "ops/layout/concat.h"
#include "ops/norm/normalization.h"
#include "ops/quantized/integer_product.h"
#include "ops/reduce/reduce.h"

namespace stridewise::onnx {
namespace {

/// Input `i` as floats, by the scale and the zero point that follow it.
ValueId dequantizedInput(OnnxNode& node, size_t i) {
  return node.emit(DequantizeLinear{}, {node.input(i), node.input(i + 1), node.input(i + 2)});
}

/// Ends the node by quantising a value with input `scale` and the one after it. Without that zero
/// point, the result has the dtype of the first input.
void becomeQuantized(OnnxNode& node, ValueId value, size_t scale) {
  ValueId zeroPoint = node.input(scale + 1);
  if (zeroPoint == kNoValue) {
    zeroPoint = node.emit(Cast{}, {node.constant(Tensor::scalar(0.0F)), node.input(0)});
  }
  node.become(QuantizeLinear{}, {value, node.input(scale), zeroPoint});
}

void becomeQuantizedUnary(OnnxNode& node, const Op& op) {
  becomeQuantized(node, node.emit(op, {dequantizedInput(node, 0)}), 3);
}

void lowerQLinearArithmetic(OnnxNode& node) {
  const Binary op{node.opType() == "QLinearAdd" ? BinaryKind::Add : BinaryKind::Mul};
  becomeQuantized(node, node.emit(op, {dequantizedInput(node, 0), dequantizedInput(node, 3)}), 6);
}

void lowerQLinearSigmoid(OnnxNode& node) { becomeQuantizedUnary(node, Unary{UnaryKind::Sigmoid}); }

void lowerQLinearLeakyRelu(OnnxNode& node) {
  becomeQuantizedUnary(node, Unary{UnaryKind::LeakyRelu, node.get<float>("alpha", 0.01F)});
}

void lowerQLinearSoftmax(OnnxNode& node) {
  const bool flattens = node.require<int64_t>("opset") < 13;
  becomeQuantizedUnary(node, Softmax{node.get<int64_t>("axis", -1), false, flattens});
}

void lowerQLinearWhere(OnnxNode& node) {
  const ValueIds inputs{node.input(0), dequantizedInput(node, 1), dequantizedInput(node, 4)};
  becomeQuantized(node, node.emit(Where{}, inputs), 7);
}

void lowerQLinearConcat(OnnxNode& node) {
  const size_t count = node.inputs().size();
  if (count % 3 != 2) fail(ErrorCode::Model, "each operand needs a scale and a zero point");
  ValueIds parts;
  for (size_t i = 2; i < count; i += 3) parts.push_back(dequantizedInput(node, i));
  becomeQuantized(node, node.emit(Concat{node.require<int64_t>("axis")}, parts), 0);
}

/// Moves the channels of an image from the last axis to the second, or back.
Wire withChannelsMoved(Wire image, size_t rank, bool toLast) {
  Ints order(std::max<size_t>(rank, 2));
  std::iota(order.begin(), order.end(), 0);
  std::rotate(order.begin() + 1, toLast ? order.begin() + 2 : order.end() - 1, order.end());
  return image.expander->transpose(image, order);
}

void lowerQLinearPool(OnnxNode& node) {
  const bool hasChannelsLast = node.get<bool>("channels_last", false);
  std::optional<AveragePool> pool;
  if (node.opType() == "QLinearAveragePool") {
    pool = AveragePool{readWindow(node, false)};
    if (node.get<bool>("count_include_pad", false)) pool->divisor = AveragePool::Divisor::Window;
    pool->window.ceilMode = node.get<bool>("ceil_mode", false);
  }
  node.expand([=](Expander& e) {
    const size_t rank = e.rank(e.input(0));
    Wire x = e(DequantizeLinear{}, {e.input(0), e.input(1), e.input(2)});
    if (hasChannelsLast) x = withChannelsMoved(x, rank, false);
    Ints axes;
    for (size_t axis = 2; axis < rank; ++axis) axes.push_back(static_cast<int64_t>(axis));
    x = pool ? e(*pool, {x}) : e(Reduce{Reduction::Mean, true, true}, {x, e.ints(axes)});
    if (hasChannelsLast) x = withChannelsMoved(x, rank, true);
    e.output(e(QuantizeLinear{.to = e.dtype(e.input(0))}, {x, e.input(3), e.input(4)}));
  });
}

void lowerQLinearConvOfEitherLayout(OnnxNode& node) {
  const bool hasChannelsLast = node.get<bool>("channels_last", false);
  node.expand(
      [=, conv = readConv(node)](Expander& e) {
        const auto moved = [&](Wire image, bool toLast) {
          return hasChannelsLast ? withChannelsMoved(image, e.rank(e.input(3)), toLast) : image;
        };
        e.output(moved(quantizedConv(conv, moved(e.input(0), false)), true));
      },
      {Expansion::Result::like(7)});
}

Wire scaledSums(Wire sums, Wire scale, Wire bias) {
  const Wire product = sums.expander->cast(sums, DType::Float32) * scale;
  return bias ? plusBroadcast(product, sums.expander->cast(bias, DType::Float32)) : product;
}

void lowerMatMulIntegerToFloat(OnnxNode& node) {
  node.expand(
      [](Expander& e) {
        const Wire sums = e(MatMulInteger{}, {e.input(0), e.input(1), e.input(4), e.input(5)});
        e.output(e.castLike(scaledSums(sums, jointScale(e.input(2), e.input(3)), e.input(6)),
                            e.input(3)));
      },
      {Expansion::Result::like(3)});
}

void lowerDynamicQuantizeMatMul(OnnxNode& node) {
  node.expand([](Expander& e) {
    const Wires a = e.all(DynamicQuantizeLinear{}, {e.input(0)});
    const Wire sums = e(MatMulInteger{}, {a[0], e.input(1), a[2], e.input(3)});
    e.output(scaledSums(sums, a[1] * e.input(2), e.input(4)));
  });
}

void lowerQGemm(OnnxNode& node) {
  node.expand(
      [rule = GemmRule::read(node)](Expander& e) {
        Wire sums =
            e(MatMulInteger{}, {asMatrix(e.input(0), rule.transposesA),
                                asMatrix(e.input(3), rule.transposesB), e.input(2), e.input(5)});
        if (e.input(6)) sums = plusBroadcast(sums, e.input(6));
        const Wire scale = jointScale(e.input(1) * rule.alpha, e.input(4));
        e.output(e.input(8) ? requantized(sums, scale, e.input(7), e.input(8))
                            : scaledSums(sums, scale, {}));
      },
      {Expansion::Result::like(node.hasInput(8) ? 8 : 1)});
}

void lowerVendorQuantizeLinear(OnnxNode& node) {
  becomeQuantizeLinear(node, {{node.get<int64_t>("axis", 1)}}, node.narrowTypeOf(2));
}

void lowerVendorDequantizeLinear(OnnxNode& node) {
  node.become(DequantizeLinear{{node.get<int64_t>("axis", 1)}});
}

// An optional zero point may come before a required input, so few inputs count as required here.
constexpr auto kMicrosoftQuantizedAdapters = std::to_array<Adapter>({
    {"DequantizeLinear", 1, {2, 3}, 1, lowerVendorDequantizeLinear},
    {"DynamicQuantizeMatMul", 1, {3, 5}, 1, lowerDynamicQuantizeMatMul},
    {"MatMulIntegerToFloat", 1, {4, 7}, 1, lowerMatMulIntegerToFloat},
    {"QGemm", 1, {6, 9}, 1, lowerQGemm},
    {"QLinearAdd", 1, {2, 8}, 1, lowerQLinearArithmetic},
    {"QLinearAveragePool", 1, {2, 5}, 1, lowerQLinearPool},
    {"QLinearConcat", 1, {5, Arity::kAny}, 1, lowerQLinearConcat},
    {"QLinearConv", 1, {8, 9}, 1, lowerQLinearConvOfEitherLayout},
    {"QLinearGlobalAveragePool", 1, 5, 1, lowerQLinearPool},
    {"QLinearLeakyRelu", 1, {2, 5}, 1, lowerQLinearLeakyRelu},
    {"QLinearMul", 1, {2, 8}, 1, lowerQLinearArithmetic},
    {"QLinearSigmoid", 1, {2, 5}, 1, lowerQLinearSigmoid},
    {"QLinearSoftmax", 1, {2, 5}, 1, lowerQLinearSoftmax},
    {"QLinearWhere", 1, 9, 1, lowerQLinearWhere},
    {"QuantizeLinear", 1, {2, 3}, 1, lowerVendorQuantizeLinear},
});

}  // namespace

Adapters microsoftQuantizedAdapters() { return kMicrosoftQuantizedAdapters; }

}  // namespace stridewise::onnx
