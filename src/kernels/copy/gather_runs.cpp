#include "kernels/copy/gather_runs.h"

#include "kernels/simd/barriers.h"
#include "tensor/tensor.h"

namespace stridewise::kernels {

void gatherRuns(std::byte* target, const std::byte* source, const int32_t* offsets, Index count,
                size_t itemSize, size_t runBytes) {
  const Tag<uint8_t> d;
  auto* to = reinterpret_cast<uint8_t*>(target);
  // The last vector overlaps the one before it.
  const size_t last = runBytes - 16;
  for (Index run = 0; run < count; ++run, to += runBytes) {
    const auto* const from =
        reinterpret_cast<uint8_t*>(advanceBytes(source, offsets[run], itemSize));
    STRIDEWISE_PLAIN_LOOP
    for (size_t i = 0; i < last; i += 16) hn::StoreU(hn::LoadU(d, from + i), d, to + i);
    hn::StoreU(hn::LoadU(d, from + last), d, to + last);
  }
}

void spreadItems(std::byte* target, const std::byte* source, const int32_t* offsets, Index count,
                 size_t itemSize, size_t runBytes) {
  visitWidth(itemSize, [&]<class T>() {
    const Index length = runBytes / sizeof(T);
    T* to = reinterpret_cast<T*>(target);
    for (Index run = 0; run < count; ++run, to += length) {
      const auto copies = hn::Set(Tag<T>(), reinterpret_cast<const T*>(source)[offsets[run]]);
      STRIDEWISE_PLAIN_LOOP
      for (Index i = 0; i < length; i += kLanes<T>) hn::StoreU(copies, Tag<T>(), to + i);
    }
  });
}

}  // namespace stridewise::kernels
