#include "kernels/copy/copy_bytes.h"

#include "kernels/simd/simd.h"

namespace stridewise::kernels {

// Inlined into a copy to a small buffer, the long branch would draw a warning from GCC.
HWY_NOINLINE void copyManyBytes(std::byte* to, const std::byte* from, size_t count) {
  // The engine's own copy has wider vectors, which repay its call from here on.
  constexpr size_t kLongCopy = 512;
  if (count >= kLongCopy) {
    std::memcpy(to, from, count);
    return;
  }
  const auto move32 = [&](size_t offset) {
    const Tag<uint8_t> d;
    const auto* const source = reinterpret_cast<const uint8_t*>(from + offset);
    auto* const target = reinterpret_cast<uint8_t*>(to + offset);
    hn::StoreU(hn::LoadU(d, source), d, target);
    hn::StoreU(hn::LoadU(d, source + 16), d, target + 16);
  };
  for (size_t offset = 0; offset < count - 32; offset += 32) move32(offset);
  move32(count - 32);
}

}  // namespace stridewise::kernels
