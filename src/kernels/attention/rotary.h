#pragma once

#include "base/index.h"

namespace stridewise::kernels {

/// Turns each of `pairs` pairs of a row by its angle. A pair is neighbours if `interleaved`, and
/// otherwise lies `pairs` apart. The second of each pair has its own cosine and sine `secondAngles`
/// further on, which is usually 0.
struct RowRotation {
  Index pairs;
  Index secondAngles;
  bool interleaved;

  /// `out` does not overlap `x`.
  void apply(const float* x, const float* cosines, const float* sines, float* out) const;
};

}  // namespace stridewise::kernels
