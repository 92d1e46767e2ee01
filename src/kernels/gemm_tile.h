#pragma once

#include <cstdint>
#include <limits>
#include <tuple>

#include "base/index.h"

namespace stridewise::kernels {

/// Columns in a panel of the right operand: four vectors, one cache line a row.
template <class T>
inline constexpr Index kPanelWidth = 64 / sizeof(T);

/// How two elements multiply. With kInt16Pairs each 32-bit element holds two int16 values that
/// are neighbours along the depth, and the product is the sum of their two products.
enum class Product : std::uint8_t { kPlain, kInt16Pairs };

/// Bounds on a float32 result, which is how ReLU and Clip are fused. NaN passes through.
struct Clamp {
  float low = -std::numeric_limits<float>::infinity();
  float high = std::numeric_limits<float>::infinity();

  auto attributes() { return std::tie(low, high); }
  bool operator==(const Clamp&) const = default;
  [[nodiscard]] bool isActive() const { return *this != Clamp{}; }
};

/// Rows of the left operand, read where they lie. A row is a list of equally long contiguous
/// segments: one for a matrix, and one per line of the window for a convolution.
template <class T>
struct RowBlock {
  const T* const* rows;
  Index rowCount;
  const Index* segmentOffsets;
  Index segmentCount;
  Index segmentLength;

  [[nodiscard]] Index depth() const { return segmentCount * segmentLength; }
};

/// Where a product goes: data = clamp(product + bias + addend).
template <class T>
struct GemmOutput {
  T* data;
  Index rowStride;
  const T* bias = nullptr;    ///< One value per column.
  const T* addend = nullptr;  ///< Laid out as `data`.
  Clamp clamp = {};

  /// The part that starts at the given row and column.
  [[nodiscard]] GemmOutput from(Index row, Index column) const {
    const Index offset = row * rowStride + column;
    return {data + offset, rowStride, bias ? bias + column : nullptr,
            addend ? addend + offset : nullptr, clamp};
  }
};

/// Multiplies rows of non-zero depth by one [depth, kPanelWidth] panel. `out.bias` is required.
template <class T, Product kProduct>
void multiplyPanel(const RowBlock<T>& block, const T* panel, const GemmOutput<T>& out);

/// The same for only the first half of the panel's columns.
void multiplyHalfPanel(const RowBlock<float>& block, const float* panel,
                       const GemmOutput<float>& out);

}  // namespace stridewise::kernels
