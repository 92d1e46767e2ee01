#pragma once

#include <cstdint>

#include "base/index.h"

namespace stridewise::kernels {

/// SplitMix64: the same numbers from the same seed on every platform, but not fit for secrets.
class RandomStream {
 public:
  explicit RandomStream(uint64_t seed) : state_(seed) { state_ = next(); }

  /// Multiples of 2^-`bits` in [0, 1), so that a float of that precision never rounds up to 1.
  double unit(int bits = 53);
  /// `offset + scale * x`, for each `x` from `unit(bits)`.
  void fillUniform(double* out, Index count, double offset, double scale, int bits);
  void fillNormal(double* out, Index count, double mean, double deviation);

 private:
  uint64_t next();

  uint64_t state_;
};

}  // namespace stridewise::kernels
