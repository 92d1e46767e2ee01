#pragma once

#include "kernels/indexing/gather.h"

namespace stridewise::kernels {

/// How an update meets the element in its place.
enum class ScatterMode : uint8_t { Replace, Add, Multiply, Max, Min };

/// Applies `updates`, which have the whole shape and are converted as needed, in row-major order.
/// The indices are valid, and neither they nor the updates overlap the target.
void scatter(const Lookup& target, const Tensor& updates, ScatterMode mode);

}  // namespace stridewise::kernels
