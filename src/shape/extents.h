#pragma once

#include <cstdint>

#include "base/index.h"
#include "base/small_vector.h"

namespace stridewise {

/// One concrete number per axis: sizes, or strides in elements.
using Extents = SmallVector<Index, 6>;

/// Integers as a user or a model gave them, not yet checked: axes, pads, bounds.
using Ints = SmallVector<int64_t, 6>;

/// Each axis once, in some order.
using Permutation = SmallVector<size_t, 6>;

}  // namespace stridewise
