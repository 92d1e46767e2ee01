#pragma once

#include "shape/slice_range.h"
#include "tensor/tensor.h"

namespace stridewise {

/// `x` with `count` axes of size 1 before axis `place`.
Tensor withUnitAxes(const Tensor& x, size_t place, size_t count);

/// `x` at position 0 of the `count` axes from `first` on, without those axes.
Tensor withoutAxes(const Tensor& x, size_t first, size_t count);

/// One axis of a view, as `range` cuts it. Gives the offset of its first element.
Index applyRange(const SliceRange& range, Index& size, Index& stride);

}  // namespace stridewise
