#include "graph/optimize/weights/pack_products.h"

#include "graph/optimize/passes/product_patterns.h"
#include "graph/optimize/weights/stored_weights.h"
#include "kernels/copy/convert.h"
#include "ops/core/eager.h"
#include "ops/elementwise/cast.h"
#include "ops/layout/reshape.h"
#include "ops/matmul/matmul.h"
#include "ops/quantized/integer_product.h"

namespace stridewise {
namespace {

/// Fewer narrow filters are widened once, and more in every run.
constexpr Index kLeastNarrowFilterElements = 16384;
/// Deeper sums of bytes could overflow where the floats that they stand for would not.
constexpr Index kDeepestByteProduct = 32768;

/// Panels pad a narrower matrix to more than twice its size, and gain little for it.
bool fillsPanels(const Extents& shape, size_t columnAxis) {
  return shape.size() == 2 && shape[columnAxis] >= kernels::kPackedWidth / 2;
}

/// Packs the filters of a depthwise convolution, as float32.
struct PackDepthwiseFilters {
  static constexpr std::string_view kName = Prepack::kName;
  PackedConv conv;

  auto attributes() { return std::tie(conv); }
  Types infer(Operands in) const {
    const Index filters = conv.weightShape[0];
    return {{DType::Float32, {in[0].elementCount().value() / filters, filters}}};
  }
  void run(Inputs in, Outputs& out) const {
    out.set(0, conv.pack(kernels::converted(in[0], DType::Float32)));
  }
};

void replaceByIntegerProduct(Rewriter& rewriter, const Node& node, const Tensor& filters,
                             ValueIds inputs) {
  const Conv* conv = node.op.as<Conv>();
  const IntegerProduct product{filters.shape(), filters.dtype(),
                               conv != nullptr ? std::optional(*conv) : std::nullopt};
  inputs[IntegerProduct::kPanels] =
      prepacked(rewriter, product.packer(), rewriter.addConstant(filters));
  rewriter.replace(node, product, inputs);
}

/// Returns whether both operands were dequantised bytes, with one scale for the left one and one
/// for each column.
bool multiplyQuantized(Rewriter& rewriter, const Node& node, const StoredWeights& weights) {
  const Node* transpose = rewriter.producer<Transpose>(node.inputs[0]);
  const Node* left = rewriter.producer<DequantizeLinear>((transpose ? *transpose : node).inputs[0]);
  const auto isSingle = [&](ValueId id) { return id == kNoValue || rewriter.numberOf(id); };
  const auto isQuantizedBytes = [&](const Node* dequantize) {
    return dequantize != nullptr && itemSize(rewriter.typeOf(dequantize->inputs[0]).dtype) == 1 &&
           rewriter.typeOf(dequantize->outputs[0]).dtype == DType::Float32;
  };
  const Index columns = weights.shape[weights.columnAxis];
  const ValueId bias = inputOf(node, 2);
  if (!isQuantizedBytes(left) || !isSingle(left->inputs[1]) || !isSingle(inputOf(*left, 2)) ||
      !isQuantizedBytes(weights.dequantize) || weights.decode || weights.dtype != DType::Float32 ||
      weights.dequantize->op.as<DequantizeLinear>()->groups.blockSize != 0 ||
      weights.raw.size() / columns > kDeepestByteProduct) {
    return false;
  }
  const ValueId zeroPoint = inputOf(*weights.dequantize, 2);
  const Tensor scales = weights.perBlock(rewriter, 1, 1);
  if (!scales || (zeroPoint != kNoValue && !weights.perBlock(rewriter, 2, 1))) return false;
  const auto leftScale = static_cast<float>(rewriter.numberOf(left->inputs[1]).value_or(1));
  const ValueId scale =
      rewriter.addConstant(evaluate(Binary{BinaryKind::Mul}, {scales, Tensor::scalar(leftScale)}));
  ValueId bytes = left->inputs[0];
  if (transpose != nullptr) bytes = rewriter.insert(transpose->op, {bytes})[0];
  ValueId leftZeroPoint = inputOf(*left, 2);
  if (const Tensor* given = rewriter.constantOf(leftZeroPoint)) {
    leftZeroPoint = rewriter.addConstant(given->view({}, {}));
  }
  replaceByIntegerProduct(
      rewriter, node, weights.columnsFirst(weights.raw),
      {bytes, kNoValue, bias, kNoValue, leftZeroPoint, zeroPoint, kNoValue, scale});
  return true;
}

void packConv(Rewriter& rewriter, const Node& node, const Conv& conv) {
  const std::optional<StoredWeights> weights = findStoredWeights(rewriter, node.inputs[1], 0);
  if (!weights) return;
  const PackedConv op{conv, weights->shape};
  const bool isWide = weights->raw.dtype() == DType::Float32 && weights->dequantize == nullptr;
  ValueId panels = kNoValue;
  if (op.isDepthwise(DType::Float32)) {
    panels = prepacked(rewriter, PackDepthwiseFilters{op}, node.inputs[1]);
  } else if (multiplyQuantized(rewriter, node, *weights)) {
    return;
  } else if (!isWide && weights->raw.size() < kLeastNarrowFilterElements) {
    panels = prepacked(rewriter, PackPanels{{}, conv.groups},
                       rewriter.insert(Cast{DType::Float32}, {node.inputs[1]})[0]);
  } else if (auto packed = packStoredWeights(rewriter, *weights, conv.groups)) {
    panels = isWide ? packed->inputs[PackedMatMul::kPanels]
                    : rewriter.insert(WidenPanels{packed->matrix}, packed->inputs)[0];
  } else {
    return;
  }
  rewriter.replace(node, op, inputsWith(node, 1, panels));
}

void packMatMul(Rewriter& rewriter, const Node& node) {
  const std::optional<StoredWeights> weights = findStoredWeights(rewriter, node.inputs[1], 1);
  if (!weights || !fillsPanels(weights->shape, weights->columnAxis) ||
      multiplyQuantized(rewriter, node, *weights)) {
    return;
  }
  if (std::optional<PackedOperand> packed = packStoredWeights(rewriter, *weights, 1)) {
    packed->inputs[PackedMatMul::kLeft] = node.inputs[0];
    rewriter.replace(node, PackedMatMul{packed->matrix}, packed->inputs);
  }
}

void packMatMulInteger(Rewriter& rewriter, const Node& node) {
  const Tensor* weights = rewriter.constantOf(node.inputs[1]);
  if (weights == nullptr || weights->size() == 0 || !fillsPanels(weights->shape(), 1)) return;
  replaceByIntegerProduct(
      rewriter, node, weights->permuted({1, 0}),
      {node.inputs[0], kNoValue, kNoValue, kNoValue, inputOf(node, 2), inputOf(node, 3)});
}

}  // namespace

void packProduct(Rewriter& rewriter, const Node& node) {
  if (const auto* conv = node.op.as<Conv>()) {
    packConv(rewriter, node, *conv);
  } else if (node.op.as<MatMul>() != nullptr) {
    packMatMul(rewriter, node);
  } else if (node.op.as<MatMulInteger>() != nullptr) {
    packMatMulInteger(rewriter, node);
  }
}

Tensor filtersOfProduct(const Rewriter& rewriter, const Node& node) {
  const Tensor* weights = rewriter.constantOf(inputOf(node, 1));
  if (weights == nullptr) return {};
  if (node.op.as<Conv>() != nullptr) return *weights;
  const bool isMatrix = node.op.as<MatMul>() != nullptr && fillsPanels(weights->shape(), 1);
  return isMatrix ? weights->permuted({1, 0}) : Tensor();
}

}  // namespace stridewise
