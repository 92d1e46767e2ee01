#pragma once

#include <bitset>
#include <cstdint>

#include "base/limits.h"
#include "shape/extents.h"

namespace stridewise {

using AxisSet = std::bitset<kMaxRank>;

/// Counts a negative axis from the end. Throws a `Shape` error that names the valid range.
size_t normalizeAxis(int64_t axis, size_t rank);

/// Repeated axes count once.
AxisSet normalizeAxes(const Ints& axes, size_t rank);

/// Keeps the order given; a repeated axis is a `Shape` error.
Permutation normalizeDistinctAxes(const Ints& axes, size_t rank);

}  // namespace stridewise
