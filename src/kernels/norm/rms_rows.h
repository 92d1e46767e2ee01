#pragma once

#include "base/index.h"

namespace stridewise::kernels {

/// Longer rows would lose accuracy in a plain sum of floats.
constexpr bool suitsRmsRows(Index length) { return length % 8 == 0 && length <= 16384; }

/// `x / sqrt(mean(x²) + epsilon) * scale` along each of `rows` contiguous rows. `out` may be `x`.
void normalizeRowsByRms(const float* x, Index rows, Index length, const float* scale,
                        double epsilon, float* out);

}  // namespace stridewise::kernels
