#pragma once

#include <limits>
#include <type_traits>

#include "base/dtype.h"

namespace stridewise {

/// Converts one element as `astype` does. Floats become integers by truncating and saturating,
/// with NaN as 0; integers wrap; whatever is not zero is true.
template <class To, class From>
To convertElement(From value) {
  if constexpr (std::is_same_v<From, Bool8>) {
    return convertElement<To>(static_cast<uint8_t>(value != Bool8::False));
  } else if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (std::is_same_v<From, Float16>) {
    return convertElement<To>(value.toFloat());
  } else if constexpr (std::is_same_v<To, Bool8>) {
    return value != 0 ? Bool8::True : Bool8::False;
  } else if constexpr (std::is_same_v<To, Float16>) {
    return Float16::from(static_cast<double>(value));
  } else if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
    using Limits = std::numeric_limits<To>;
    if (value >= static_cast<From>(Limits::max())) return Limits::max();
    if (value > static_cast<From>(Limits::min())) return static_cast<To>(value);
    return value < 0 ? Limits::min() : To{0};
  } else {
    return static_cast<To>(value);
  }
}

}  // namespace stridewise
