#pragma once

#include "kernels/indexing/positions.h"

namespace stridewise::kernels {

/// Elements chosen by indices. The one at a coordinate is that of `base`, moved along `axis` by the
/// index at that coordinate. Both tensors broadcast to the shape of what is read or written.
struct Lookup {
  Tensor base;
  Tensor indices;
  IndexedAxis axis;
};

/// Fills the row-major `target`. Gives false if it met an index out of range.
bool gather(const Tensor& target, const Lookup& source);

}  // namespace stridewise::kernels
