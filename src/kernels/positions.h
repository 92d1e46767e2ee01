#pragma once

#include <cstdint>
#include <optional>

#include "tensor/tensor.h"

// Turns users' indices into offsets, a block at a time, so that no other loop knows their dtype.
namespace stridewise::kernels {

/// The axis that indices point into.
struct IndexedAxis {
  /// Marks int32 indices that are offsets already, and are neither wrapped nor checked.
  static constexpr Index kOffsets = -1;

  Index size = kOffsets;
  Index stride = 1;
};

inline constexpr Index kOffsetBlock = 512;

using OffsetBlock = std::array<int32_t, kOffsetBlock>;

/// A run of indices.
struct IndexRun {
  DType dtype;
  const std::byte* data;
  Index stride;
  Index count;  ///< At most `kOffsetBlock`.
};

/// Sets `offsets[i]` to `index[i] * axis.stride + i * drift`, a negative index counting from the
/// end. Gives false, and offsets that must not be used, if an index is out of range.
bool loadOffsets(OffsetBlock& offsets, const IndexRun& run, IndexedAxis axis, Index drift);

/// The row-major position of the first index outside `[-size, size)`.
std::optional<Index> findBadIndex(const Tensor& indices, Index size);

/// Adds the offset of each index, broadcast, to the row-major int32 `offsets`. The indices are
/// valid.
void addOffsets(const Tensor& offsets, const Tensor& indices, IndexedAxis axis);

}  // namespace stridewise::kernels
