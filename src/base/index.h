#pragma once

#include <cstddef>

namespace stridewise {

/// A size, position or stride, in elements. It has 32 bits in wasm.
using Index = std::ptrdiff_t;

/// For a non-negative `value` and a positive `divisor`; cannot overflow.
template <class T>
constexpr T ceilDiv(T value, T divisor) {
  return value / divisor + (value % divisor != 0 ? 1 : 0);
}

}  // namespace stridewise
