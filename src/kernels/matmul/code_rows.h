#pragma once

#include "kernels/matmul/packed_weights.h"
#include "tensor/buffer.h"

namespace stridewise::kernels {

/// The left operand of a product with 4-bit or 8-bit codes that have no table, in the form that
/// multiplies them without decoding a weight: sums run over the codes, and each block's zero point
/// and scale are applied to its sum.
class CodeRows {
 public:
  /// The rows must be contiguous.
  CodeRows(const Matrix<float>& left, const WeightCoding& coding);

  /// Whether the rows would be rounded to int8, which makes this the faster way for any count.
  static bool rounds(const WeightCoding& coding);

  /// Adds the products of `count` rows from `row` on with `blocks` to [count, 16] sums.
  void addProducts(Index row, Index count, const CodeBlocks& blocks, float* sums) const;

  /// A run of a row's values, inside one block.
  struct Piece {
    /// What a rounded value is multiplied by.
    float scale;
    float sum;
  };

 private:
  WeightCoding coding_;
  Index pieceLength_;
  Index piecesInRow_;
  size_t valueBytes_;
  Buffer<std::byte> values_;
  Buffer<Piece> pieces_;
};

}  // namespace stridewise::kernels
