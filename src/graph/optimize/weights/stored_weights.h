#pragma once

#include <optional>

#include "graph/optimize/rewriter.h"
#include "ops/matmul/packed_matmul.h"
#include "ops/quantized/narrow_type.h"
#include "ops/quantized/quantize.h"

namespace stridewise {

/// The float weights of a product, traced back through transposes and widening to their constant.
struct StoredWeights {
  /// The constant. Packed values of under 8 bits make its last axis shorter than `shape` has it.
  Tensor raw;
  Extents shape;
  /// The axis of `shape` that runs over the columns of the product.
  size_t columnAxis = 0;
  /// What the product sees: float32 or float16.
  DType dtype = DType::Float32;
  std::optional<Decode> decode;
  /// A DequantizeLinear, if there is one.
  const Node* dequantize = nullptr;

  /// A tensor with the axes of the weights, with the columns first.
  Tensor columnsFirst(const Tensor& tensor) const {
    return columnAxis == 0 ? tensor : tensor.permuted({1, 0});
  }
  /// A constant scale or zero point as [columns, blocks]; no tensor if it varies in another way.
  Tensor perBlock(const Rewriter& rewriter, size_t input, Index blocks) const;
};

/// For a value that is not empty, and whose columns run along `columnAxis`.
std::optional<StoredWeights> findStoredWeights(const Rewriter& rewriter, ValueId id,
                                               size_t columnAxis);

/// A PackedMatMul's description of some weights, and its inputs but for the left operand.
struct PackedOperand {
  PackedMatrix matrix;
  ValueIds inputs;
};

/// Inserts what packs the weights; nothing if no kernel reads them in their format.
std::optional<PackedOperand> packStoredWeights(Rewriter& rewriter, const StoredWeights& weights,
                                               int64_t groups);

/// Inserts a `Prepack`.
ValueId prepacked(Rewriter& rewriter, const Op& packer, ValueId weights);

}  // namespace stridewise
