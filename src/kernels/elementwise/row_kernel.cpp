#include "kernels/elementwise/row_kernel.h"

#include <array>

#include "kernels/elementwise/row_loops.h"
#include "parallel/parallel.h"

namespace stridewise::kernels {
namespace {

struct GroupBytes {
  alignas(16) std::array<std::byte, kMaxGroupBytes> bytes;
};

// A call to memcpy would cost more than these few elements.
[[gnu::noinline]] void copyFewElements(std::byte* to, const std::byte* from, Index count,
                                       size_t itemSize) {
  visitWidth(itemSize, [&]<class T>() {
    STRIDEWISE_PLAIN_LOOP
    for (Index i = 0; i < count; ++i) {
      reinterpret_cast<T*>(to)[i] = reinterpret_cast<const T*>(from)[i];
    }
  });
}

}  // namespace

Stream repeated(std::byte* group, const std::byte* element, size_t itemSize) {
  const Tag<uint8_t> d;
  const Vec<uint8_t> copies = visitWidth(itemSize, [&]<class T>() {
    return hn::BitCast(d, hn::Set(Tag<T>(), *reinterpret_cast<const T*>(element)));
  });
  STRIDEWISE_PLAIN_LOOP
  for (size_t i = 0; i < itemSize; ++i) {
    hn::StoreU(copies, d, reinterpret_cast<uint8_t*>(group) + i * kGroup);
  }
  return {group, 0};
}

void RowKernel::runShared(std::byte* out, const RowInputs& in, Index count) const {
  constexpr Index kPiece = 64 * kGroup;
  if (count <= kPiece) return run(out, in, count);
  const Index pieces = ceilDiv(count, kPiece);
  parallelFor(pieces, kPiece * cost(), [&](Index begin, Index end, int) {
    const auto start = static_cast<size_t>(begin * kPiece);
    run(out + start * itemSize(result),
        {in.a.skipping(start * itemSize(a)), in.b.skipping(start * itemSize(b)), in.alpha, in.beta},
        (end == pieces ? count : end * kPiece) - begin * kPiece);
  });
}

void RowKernel::runRagged(std::byte* out, const RowInputs& in, Index count) const {
  GroupBytes results;
  const size_t resultSize = itemSize(result);
  RowInputs last = in;
  if (count < kGroup) {
    const auto pad = [&](Stream& stream, GroupBytes& group, DType dtype) {
      if (stream.data == nullptr || stream.repeats()) return;
      repeated(group.bytes.data(), stream.data, itemSize(dtype));
      copyFewElements(group.bytes.data(), stream.data, count, itemSize(dtype));
      stream.data = group.bytes.data();
    };
    GroupBytes paddedA;
    GroupBytes paddedB;
    pad(last.a, paddedA, a);
    pad(last.b, paddedB, b);
    loop(results.bytes.data(), last, kGroup);
    copyFewElements(out, results.bytes.data(), count, resultSize);
    return;
  }
  // The last group overlaps the one before it.
  const auto start = static_cast<size_t>(count - kGroup);
  last.a = in.a.skipping(start * itemSize(a));
  last.b = in.b.skipping(start * itemSize(b));
  if (out != in.a.data && out != in.b.data) {
    loop(out, in, count - count % kGroup);
    loop(out + start * resultSize, last, kGroup);
    return;
  }
  // In place it must go first, although that defeats the prefetcher.
  loop(results.bytes.data(), last, kGroup);
  loop(out, in, count - count % kGroup);
  const Tag<uint8_t> d;
  auto* const end = reinterpret_cast<uint8_t*>(out) + start * resultSize;
  STRIDEWISE_PLAIN_LOOP
  for (size_t i = 0; i < resultSize * kGroup; i += kGroup) {
    hn::StoreU(hn::Load(d, reinterpret_cast<uint8_t*>(results.bytes.data()) + i), d, end + i);
  }
}

}  // namespace stridewise::kernels
