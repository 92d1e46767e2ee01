#pragma once

#include <cstdint>

#include "kernels/matmul/gemm_panels.h"

// Products of 8-bit matrices. Neighbours along the depth are paired as int16 values, so that one
// instruction does eight multiplications. The left operand is widened for that. The right one stays
// 8 bits wide: each int16 of a panel holds two columns, as `256 × high + low`. Multiplying by it,
// and by it shifted down to `high`, gives sums from which both columns follow exactly.
namespace stridewise::kernels {

/// A matrix of int8 or uint8 values.
struct ByteMatrix {
  Matrix<std::uint8_t> bytes;
  bool isSigned;
};

inline constexpr Index kBytePanelWidth = kPanelWidth<std::int32_t>;

/// The pairs that `depth` values make; an odd one out is paired with zero.
constexpr Index pairCount(Index depth) { return depth / 2 + depth % 2; }

/// Writes each row of the left operand, less its zero point, as `pairCount(columns)` pairs followed
/// by the sum of its values. The rows must be contiguous.
void widenRows(const ByteMatrix& left, const std::int32_t* zeroPoints, std::int32_t* widened);

/// Writes the right operand as [panelCount, pairCount(rows), kBytePanelWidth, 2] bytes, and adjusts
/// `zeroPoints`, one for each column, to the way in which that column is stored.
void packBytePanels(const ByteMatrix& right, std::uint8_t* panels, std::int32_t* zeroPoints);

/// What `packBytePanels` made.
struct BytePanels {
  const std::uint8_t* panels;
  const std::int32_t* zeroPoints;
  Index depth;
  Index columns;
};

/// Multiplies rows from `widenRows` into row-major sums, which wrap.
void multiplyBytes(const std::int32_t* widened, Index rows, const BytePanels& right,
                   std::int32_t* sums);

/// out = sums × scales + bias + addend, along one row. `addend` may be null; `out` may be `sums`.
void rescaleSums(const std::int32_t* sums, const float* scales, const float* bias,
                 const float* addend, Index count, float* out);

}  // namespace stridewise::kernels
