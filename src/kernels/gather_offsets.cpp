#include "kernels/gather_offsets.h"

#include "base/dtype.h"

namespace stridewise::kernels {

void gatherOffsets(std::byte* target, const std::byte* source, const Index* offsets, Index count,
                   size_t itemSize) {
  visitWidth(itemSize, [&]<class T>() {
    auto* const to = reinterpret_cast<T*>(target);
    const auto* const from = reinterpret_cast<const T*>(source);
    for (Index i = 0; i < count; ++i) to[i] = from[offsets[i]];
  });
}

}  // namespace stridewise::kernels
