#pragma once

#include <array>
#include <cstdint>

#include "kernels/matmul/gemm_panels.h"
#include "kernels/matmul/panel_layout.h"
#include "tensor/tensor.h"

namespace stridewise::kernels {

enum class WeightFormat : uint8_t {
  Float32,
  Float16,
  /// Known to hold no infinity or NaN, which saves half the work of widening it.
  FiniteFloat16,
  BFloat16,
  /// Unsigned fields of bytes in `PanelOrder::Quads`, the first in the lowest bits. A weight is
  /// `(code - zeroPoint) * scale`, or with a table `table[code] * scale`.
  Codes,
};

/// What the elements of packed weights mean. All but `format` concerns codes.
struct WeightCoding {
  WeightFormat format = WeightFormat::Float32;
  /// 2, 4 or 8.
  int bits = 8;
  /// The rows that share a scale and a zero point: a multiple of `codesPerLane`.
  Index blockSize = 0;
  /// Where there are no zero points. It is added to those in int8, as signed codes are stored
  /// raised.
  float zeroPoint = 0;
  /// Whether, with a table, a byte's first code is its high nibble.
  bool swapsNibbles = false;
  /// Whether the left operand may be rounded to int8, block by block.
  bool roundsLeft = false;

  auto attributes() {
    return std::tie(format, bits, blockSize, zeroPoint, swapsNibbles, roundsLeft);
  }
  [[nodiscard]] Index codesPerLane() const { return 32 / bits; }
};

/// Whether float16 weights are dense and all finite.
bool holdsFiniteHalves(const Tensor& weights);

/// A value of any dtype for each block of each column, as [panels, blocks, 16].
struct BlockValues {
  const std::byte* data = nullptr;
  DType dtype = DType::Float32;
};

/// Some consecutive blocks of one panel, with their scales and zero points as [blocks, 16] floats.
struct CodeBlocks {
  static constexpr Index kMost = 32;

  const uint8_t* codes;
  /// The rows that they cover. The end is rounded up to whole lanes.
  Index begin;
  Index end;
  const float* scales;
  const float* zeroPoints;
  /// From one block's zero points to the next's: 16, or 0 if all are the same.
  Index zeroPointStep;
  std::array<float, 2 * kMost * kPackedWidth> widened;
};

/// The right operand of a float32 product, kept as narrow as its file had it.
struct PackedWeights final : Panels<float> {
  WeightCoding coding;
  Index depth;
  const std::byte* panels = nullptr;
  size_t panelBytes = 0;
  BlockValues scales;
  BlockValues zeroPoints;
  const float* table = nullptr;

  PackedWeights(const WeightCoding& how, Index rows, Index columns)
      : Panels<float>(columns), coding(how), depth(rows) {}

  [[nodiscard]] const std::byte* panelAt(Index column) const {
    return panels + static_cast<size_t>(column / kPackedWidth) * panelBytes;
  }
  const float* panel(Index column, Index begin, Index count, float* scratch) const override;

  /// Reads as many blocks as fit, from the one that holds row `begin`, to cover rows up to `end`.
  void readBlocks(Index column, Index begin, Index end, CodeBlocks& blocks) const;
};

}  // namespace stridewise::kernels
