#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/index.h"

namespace stridewise::kernels {

/// A recipe for one vector, whose bytes are picked from a few 16-byte windows of a source. Being a
/// table, it serves steps, reversals, dropped or swapped channels and interleaving, at any width.
class ByteShuffle {
 public:
  static constexpr size_t kMaxWindows = 4;

  /// How often it is applied along one axis, and the bytes between applications.
  struct Repeat {
    Index count;
    Index to;
    Index from;
  };

  ByteShuffle() = default;
  /// Element `i` of the vector starts at byte `elements[i]` of the source. The `windows` start at
  /// those bytes, and cover every element.
  ByteShuffle(size_t width, std::span<const Index> elements, std::span<const Index> windows);

  /// Always reads whole windows and writes 16 bytes, in order. Both counts are positive.
  void apply(std::byte* to, const std::byte* from, const Repeat& outer, const Repeat& inner) const;

 private:
  template <size_t kWindows>
  void applyWith(std::byte* to, const std::byte* from, Repeat outer, Repeat inner) const;

  size_t windowCount_ = 0;
  std::array<Index, kMaxWindows> windows_;
  std::array<std::array<uint8_t, 16>, kMaxWindows> picks_;
};

}  // namespace stridewise::kernels
