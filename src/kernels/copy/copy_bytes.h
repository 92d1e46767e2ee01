#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace stridewise::kernels {

/// Two moves of `kPiece` bytes, which overlap unless `count` is twice that.
template <size_t kPiece>
[[gnu::always_inline]] inline void copyEnds(std::byte* to, const std::byte* from, size_t count) {
  std::memcpy(to, from, kPiece);
  std::memcpy(to + count - kPiece, from + count - kPiece, kPiece);
}

/// For more than 32 bytes.
void copyManyBytes(std::byte* to, const std::byte* from, size_t count);

/// `memcpy` for rows that may be short, for in wasm `memcpy` is a call out of the module. `count`
/// is positive.
[[gnu::always_inline]] inline void copyBytes(std::byte* to, const std::byte* from, size_t count) {
  if (count > 32) {
    copyManyBytes(to, from, count);
  } else if (count >= 16) {
    copyEnds<16>(to, from, count);
  } else if (count >= 8) {
    copyEnds<8>(to, from, count);
  } else if (count >= 4) {
    copyEnds<4>(to, from, count);
  } else if (count >= 2) {
    copyEnds<2>(to, from, count);
  } else {
    *to = *from;
  }
}

}  // namespace stridewise::kernels
