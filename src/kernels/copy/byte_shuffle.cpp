#include "kernels/copy/byte_shuffle.h"

#include "kernels/simd/simd.h"

namespace stridewise::kernels {

ByteShuffle::ByteShuffle(size_t width, std::span<const Index> elements,
                         std::span<const Index> windows)
    : windowCount_(windows.size()) {
  constexpr uint8_t kPickZero = 0x80;
  for (size_t window = 0; window < windowCount_; ++window) {
    windows_[window] = windows[window];
    picks_[window].fill(kPickZero);
  }
  const auto shift = static_cast<size_t>(__builtin_ctz(static_cast<unsigned>(width)));
  for (size_t byte = 0; byte < elements.size() * width; ++byte) {
    const size_t source = static_cast<size_t>(elements[byte >> shift]) + (byte & (width - 1));
    size_t window = 0;
    while (source - static_cast<size_t>(windows[window]) >= 16) ++window;
    picks_[window][byte] = static_cast<uint8_t>(source - static_cast<size_t>(windows[window]));
  }
}

template <size_t kWindows>
void ByteShuffle::applyWith(std::byte* to, const std::byte* from, Repeat outer,
                            Repeat inner) const {
  const Tag<uint8_t> d;
  const std::array<Index, kMaxWindows> windows = windows_;
  Vec<uint8_t> picks[kWindows];
  for (size_t i = 0; i < kWindows; ++i) picks[i] = hn::LoadU(d, picks_[i].data());
  for (Index row = 0; row < outer.count; ++row) {
    auto* target = reinterpret_cast<uint8_t*>(to + row * outer.to);
    const auto* source = reinterpret_cast<const uint8_t*>(from + row * outer.from);
    for (Index left = inner.count; left > 0; --left, target += inner.to, source += inner.from) {
      Vec<uint8_t> picked = hn::TableLookupBytesOr0(hn::LoadU(d, source + windows[0]), picks[0]);
      for (size_t i = 1; i < kWindows; ++i) {
        picked |= hn::TableLookupBytesOr0(hn::LoadU(d, source + windows[i]), picks[i]);
      }
      hn::StoreU(picked, d, target);
    }
  }
}

void ByteShuffle::apply(std::byte* to, const std::byte* from, const Repeat& outer,
                        const Repeat& inner) const {
  static constexpr std::array kByCount{&ByteShuffle::applyWith<1>, &ByteShuffle::applyWith<2>,
                                       &ByteShuffle::applyWith<3>, &ByteShuffle::applyWith<4>};
  (this->*kByCount[windowCount_ - 1])(to, from, outer, inner);
}

}  // namespace stridewise::kernels
