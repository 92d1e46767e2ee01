#pragma once

#include <cstdint>

#include "base/index.h"

namespace stridewise::kernels {

/// value ≈ (byte - zeroPoint) × scale
struct Quantization {
  float scale;
  std::uint8_t zeroPoint;
};

/// Quantises to uint8 over the smallest range that holds zero and all the values, rounding halves
/// to even. NaN is left out of the range and becomes 0. An empty range has scale 1.
Quantization quantizeDynamically(const float* values, Index count, std::uint8_t* bytes);

}  // namespace stridewise::kernels
