#pragma once

#include "base/index.h"

namespace stridewise::kernels {

/// One head's memory: a contiguous matrix, which maps a key to a value.
struct LinearMemory {
  float* state;
  Index depth;
  Index columns;

  /// Scales row `i` by `factors[i * step]`.
  void decay(const float* factors, Index step) const;
  /// out = scale × key × state
  void read(const float* key, float scale, float* out) const;
  /// state += transposed(key) × value
  void write(const float* key, const float* value) const;
};

}  // namespace stridewise::kernels
