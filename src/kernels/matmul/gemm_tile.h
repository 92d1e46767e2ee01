#pragma once

#include <limits>
#include <tuple>
#include <type_traits>

#include "base/index.h"

namespace stridewise::kernels {

/// Columns in a panel of the right operand: four vectors, one cache line a row.
template <class T>
inline constexpr Index kPanelWidth = 64 / sizeof(T);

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

/// The narrowest tile that covers this many columns of a panel. Only float32 has a choice.
template <class T>
constexpr Index tileWidth(Index columns) {
  return std::is_same_v<T, float> ? (columns + 3) / 4 * 4 : kPanelWidth<T>;
}

/// Multiplies rows of non-zero depth by the first `width` columns of one [depth, kPanelWidth]
/// panel. `width` is a `tileWidth`, and `out.bias` is required.
template <class T>
void multiplyPanel(const RowBlock<T>& block, const T* panel, Index width, const GemmOutput<T>& out);

}  // namespace stridewise::kernels
