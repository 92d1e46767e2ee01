#include "kernels/copy/gather_offsets.h"

#include "base/dtype.h"
#include "kernels/simd/barriers.h"

namespace stridewise::kernels {

void gatherOffsets(std::byte* target, const std::byte* source, const int32_t* offsets, Index count,
                   size_t itemSize) {
  visitWidth(itemSize, [=]<class T>() {
    auto* to = reinterpret_cast<T*>(target);
    const auto* const from = reinterpret_cast<const T*>(source);
    const int32_t* next = offsets;
    constexpr Index kStep = 8;
    Index left = count;
    for (; left >= kStep; left -= kStep, to += kStep, next += kStep) {
      // Loads that wait for no store overlap their cache misses.
      std::array<T, kStep> picked;
      for (Index i = 0; i < kStep; ++i) picked[i] = from[next[i]];
      for (Index i = 0; i < kStep; ++i) to[i] = picked[i];
    }
    STRIDEWISE_PLAIN_LOOP
    for (Index i = 0; i < left; ++i) to[i] = from[next[i]];
  });
}

}  // namespace stridewise::kernels
