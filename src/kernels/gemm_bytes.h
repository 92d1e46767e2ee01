#pragma once

#include <cstdint>

#include "kernels/gemm_panels.h"

namespace stridewise::kernels {

// Products of 8-bit matrices. Both sides are widened to int16, less their zero points, and
// neighbours along the depth are paired, so that one instruction does eight multiplications.
// Weights stay 8 bits wide in memory; only the panel in use is widened.

/// A matrix of int8 or uint8 values.
struct ByteMatrix {
  Matrix<std::uint8_t> bytes;
  bool isSigned;
};

inline constexpr Index kBytePanelWidth = kPanelWidth<std::uint32_t>;

/// The pairs that `depth` values make; an odd one out is paired with zero.
constexpr Index pairCount(Index depth) { return depth / 2 + depth % 2; }

/// Writes the left operand as [rows, pairCount(columns)]. Its rows must be contiguous, and
/// `zeroPoints` has a value for each.
void widenRows(const ByteMatrix& left, const std::int32_t* zeroPoints, std::uint32_t* pairs);

/// Writes the right operand as [panelCount, pairCount(rows), kBytePanelWidth, 2] unsigned bytes.
/// Signed values are raised by 128, and their zero points must be too.
void packBytePanels(const ByteMatrix& right, std::uint8_t* packed);

/// What packBytePanels wrote, with a zero point for each column.
class BytePanels final : public Panels<std::uint32_t> {
 public:
  BytePanels(const std::uint8_t* packed, Index depth, Index columns, const std::int32_t* zeroPoints)
      : Panels(columns), packed_(packed), pairs_(pairCount(depth)), zeroPoints_(zeroPoints) {}

  const std::uint32_t* panel(Index column, Index begin, Index count,
                             std::uint32_t* scratch) const override;

 private:
  const std::uint8_t* packed_;
  Index pairs_;
  const std::int32_t* zeroPoints_;
};

/// out = sums × scales + bias + addend, along one row. `addend` may be null; `out` may be `sums`.
void rescaleSums(const std::int32_t* sums, const float* scales, const float* bias,
                 const float* addend, Index count, float* out);

}  // namespace stridewise::kernels
