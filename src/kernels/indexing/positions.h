#pragma once

#include <cstdint>
#include <optional>

#include "tensor/tensor.h"

namespace stridewise::kernels {

/// The axis that indices point into. A negative index counts from its end.
struct IndexedAxis {
  /// Marks int32 indices that are offsets already, and are neither wrapped nor checked.
  static constexpr Index kOffsets = -1;

  Index size = kOffsets;
  Index stride = 1;
};

/// The row-major position of the first index outside `[-size, size)`.
std::optional<Index> findBadIndex(const Tensor& indices, Index size);

/// Adds the offset of each index, broadcast, to the row-major int32 `offsets`. The indices are
/// valid.
void addOffsets(const Tensor& offsets, const Tensor& indices, IndexedAxis axis);

}  // namespace stridewise::kernels
