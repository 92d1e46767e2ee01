#include "kernels/gather_offsets.h"

#include <cstring>

#include "base/dtype.h"

namespace stridewise::kernels {

void gatherOffsets(std::byte* target, const std::byte* source, const Index* offsets, Index count,
                   size_t itemSize) {
  visitWidth(itemSize, [&]<class T>() {
    constexpr Index kBytes = sizeof(T);
    for (Index i = 0; i < count; ++i) {
      std::memcpy(target + i * sizeof(T), source + int64_t{offsets[i]} * kBytes, kBytes);
    }
  });
}

}  // namespace stridewise::kernels
