#pragma once

#include "graph/ir/expander.h"
#include "onnx/import/node.h"
#include "onnx/ops/conv_window.h"
#include "ops/conv/conv.h"
#include "ops/quantized/narrow_type.h"
#include "ops/quantized/quantize.h"

// The pieces that ONNX's products and ONNX Runtime's variants of them are both expanded from.
namespace stridewise::onnx {

/// `alpha * a × b + beta * c`, for an optional c that broadcasts to the product. As in BLAS, c is
/// not read when `beta` is 0.
struct GemmRule {
  float alpha = 1;
  float beta = 1;
  bool transposesA = false;
  bool transposesB = false;
  /// Whether a may also be a vector, or a stack of matrices of which each is transposed.
  bool takesAnyRank = false;

  static GemmRule read(OnnxNode& node);
  /// Of the first three inputs.
  Wire apply(Expander& e) const;
};

inline Conv readConv(OnnxNode& node) {
  return {readWindow(node, true), node.get<int64_t>("group", 1)};
}

/// The matrix or its transpose. Either checks that it is a matrix.
Wire asMatrix(Wire x, bool transposes);

/// `product + c`, where c may not enlarge the product.
Wire plusBroadcast(Wire product, Wire c);

/// Quantises `sums × scale / resultScale`. The scales are float32.
Wire requantized(Wire sums, Wire scale, Wire resultScale, Wire resultZeroPoint);

/// The product of two scales, as float32.
Wire jointScale(Wire a, Wire b);

/// ONNX's QLinearConv of `x`, with the other inputs of the node.
Wire quantizedConv(const Conv& conv, Wire x);

/// Adds a QuantizeLinear, which saturates to a narrow integer type if its zero point has that.
void becomeQuantizeLinear(OnnxNode& node, const QuantizeLinear& op,
                          std::optional<NarrowType> narrow);

}  // namespace stridewise::onnx
