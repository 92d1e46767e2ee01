#pragma once

#include <cmath>

#include "kernels/vector_math.h"

namespace stridewise::kernels {

/// Lets one loop serve both float types.
HWY_INLINE Vec<double> expNonPositive(Vec<double> x) {
  return hn::Dup128VecFromValues(Tag<double>(), std::exp(hn::GetLane(x)),
                                 std::exp(hn::ExtractLane(x, 1)));
}

}  // namespace stridewise::kernels
