#pragma once

#include "kernels/copy/plane.h"

namespace stridewise::kernels {

/// What a reduction makes of each element, less its center, before it combines them.
enum class Term : uint8_t { Itself, Deviation, Abs, Exp };

/// One number for each output, to subtract from its elements first.
struct Centers {
  /// Null for none.
  const std::byte* values = nullptr;
  bool perRow = false;
};

/// Whether `count` elements, whose squared deviations from their `mean` add up to `squares`, lie so
/// close to it that the rounding of the mean matters.
inline bool isFlatLine(double mean, double squares, double count) {
  return mean * mean * count >= 256 * squares && squares > 0;
}

/// Writes the terms of `from` to `to`, which may be the same plane. Both have an inner stride of 1
/// and a dtype of float32, float64 or int64. `Exp` takes floats that are at most their center.
void computeTerms(Term term, DType dtype, const Plane& to, const Plane& from, Centers centers);

/// Writes the `Term::Exp` terms of a row of at least four floats about its maximum, and gives their
/// sum. If that maximum is not finite, the sum is NaN and the terms mean nothing.
double sumExponentialsOfRow(float* to, const float* from, Index count, float largest);

}  // namespace stridewise::kernels
