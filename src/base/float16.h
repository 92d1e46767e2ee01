#pragma once

#include <cstdint>

namespace stridewise {

/// IEEE 754 binary16, for storage only: arithmetic goes through float.
struct Float16 {
  uint16_t bits;

  /// Rounds once, to nearest even.
  static Float16 from(double value);
  float toFloat() const;
};

}  // namespace stridewise
