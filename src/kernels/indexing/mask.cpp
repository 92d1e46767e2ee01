#include "kernels/indexing/mask.h"

#include <algorithm>
#include <bit>

#include "kernels/copy/staging.h"
#include "kernels/elementwise/row_loops.h"

namespace stridewise::kernels {
namespace {

constexpr Index kMaskGroup = 16;

Index countTrueBytes(const uint8_t* mask, Index count) {
  const Tag<uint8_t> d;
  const Vec<uint8_t> one = hn::Set(d, 1);
  constexpr Index kStep = 4 * kMaskGroup;
  // A byte lane holds the sum of this many steps.
  constexpr Index kMostSteps = 63;
  Index total = 0;
  for (Index steps = 0; (steps = std::min(count / kStep, kMostSteps)) > 0; count -= steps * kStep) {
    Vec<uint8_t> sums = hn::Zero(d);
    for (const uint8_t* const end = mask + steps * kStep; mask != end; mask += kStep) {
      const auto flags = [&](Index i) { return hn::Min(hn::LoadU(d, mask + i * kMaskGroup), one); };
      sums += (flags(0) + flags(1)) + (flags(2) + flags(3));
    }
    total += hn::ReduceSum(Tag<uint16_t>(), hn::SumsOf2(sums));
  }
  STRIDEWISE_PLAIN_LOOP
  for (Index i = 0; i < count; ++i) total += mask[i] != 0 ? 1 : 0;
  return total;
}

/// Elements compacted by one shuffle. More would need too large a table.
template <class T>
constexpr Index kCompactLanes = std::min<Index>(kLanes<T>, 8);

/// For each pattern of mask bits, the bytes to keep.
template <class T>
constexpr auto kCompactions = [] {
  constexpr size_t kBytes = kCompactLanes<T> * sizeof(T);
  std::array<std::array<uint8_t, kBytes>, size_t{1} << kCompactLanes<T>> table{};
  for (size_t bits = 0; bits < table.size(); ++bits) {
    size_t kept = 0;
    for (uint8_t byte = 0; byte < kBytes; ++byte) {
      if ((bits >> (byte / sizeof(T)) & 1) != 0) table[bits][kept++] = byte;
    }
  }
  return table;
}();

/// Gives the end of what it kept, and writes nothing from `limit` on.
template <class T>
std::byte* compactRun(std::byte* target, const std::byte* limit, const std::byte* source,
                      const uint8_t* mask, Index count) {
  constexpr Index kStep = kCompactLanes<T>;
  const Tag<uint8_t> d;
  const hn::FixedTag<uint8_t, kStep * sizeof(T)> bytes;
  auto* to = reinterpret_cast<T*>(target);
  const auto* const end = reinterpret_cast<const T*>(limit);
  const auto* from = reinterpret_cast<const T*>(source);
  for (; count >= kMaskGroup && to != end; count -= kMaskGroup) {
    const auto falses = hn::BitsFromMask(d, hn::Eq(hn::LoadU(d, mask), hn::Zero(d)));
    auto bits = static_cast<uint32_t>(falses) ^ 0xFFFFU;
    if (bits != 0 && to + kMaskGroup <= end) {
      HWY_UNROLL(8)
      for (Index i = 0; i < kMaskGroup; i += kStep, bits >>= kStep) {
        const uint32_t part = bits & ((1U << kStep) - 1);
        const auto values = hn::LoadU(bytes, reinterpret_cast<const uint8_t*>(from + i));
        hn::StoreU(hn::TableLookupBytes(values, hn::LoadU(bytes, kCompactions<T>[part].data())),
                   bytes, reinterpret_cast<uint8_t*>(to));
        to += std::popcount(part);
      }
    } else {
      for (; bits != 0; bits &= bits - 1) *to++ = from[std::countr_zero(bits)];
    }
    mask += kMaskGroup;
    from += kMaskGroup;
  }
  STRIDEWISE_PLAIN_LOOP
  for (Index i = 0; i < count && to != end; ++i) {
    *to = from[i];
    to += mask[i] != 0 ? 1 : 0;
  }
  return reinterpret_cast<std::byte*>(to);
}

const std::byte* endOfContiguous(const Tensor& tensor) {
  return advanceBytes(tensor.bytes(), tensor.size(), tensor.itemSize());
}

const uint8_t* maskBytes(const std::byte* mask) { return reinterpret_cast<const uint8_t*>(mask); }

}  // namespace

Index countTrue(const Tensor& mask) {
  Walk walk(mask.shape(), {&mask});
  walk.orderBy(0);
  Stage stage(mask, DType::Bool, 0);
  Index total = 0;
  forEachBlock(walk, WalkBlock::kMaxSize, [&](const WalkBlock& block) {
    total += countTrueBytes(maskBytes(stage.read(block)), block.size());
  });
  return total;
}

void compress(const Tensor& target, const Tensor& source, const Tensor& mask) {
  const auto compact = visitWidth(source.itemSize(), []<class T>() { return &compactRun<T>; });
  Walk walk(mask.shape(), {&mask, &source});
  Stage flags(mask, DType::Bool, 0);
  Stage values(source, source.dtype(), 1);
  std::byte* to = target.bytes();
  forEachBlock(walk, WalkBlock::kMaxSize, [&](const WalkBlock& block) {
    to = compact(to, endOfContiguous(target), values.read(block), maskBytes(flags.read(block)),
                 block.size());
  });
}

void weighTruePositions(const Tensor& target, const Tensor& mask, const Extents& weights) {
  // Never read: how far the walk has moved in it is the weighted sum.
  const Tensor ruler = mask.reinterpreted(DType::Bool).view(mask.shape(), weights);
  Walk walk(mask.shape(), {&mask, &ruler});
  Stage flags(mask, DType::Bool, 0);
  std::array<int32_t, WalkBlock::kMaxSize> sums;
  std::byte* to = target.bytes();
  forEachBlock(walk, WalkBlock::kMaxSize, [&](const WalkBlock& block) {
    const auto origin = static_cast<Index>(reinterpret_cast<uintptr_t>(block.at(1, 1)) -
                                           reinterpret_cast<uintptr_t>(ruler.bytes()));
    block.traceOffsets(1, origin, sums.data());
    to =
        compactRun<uint32_t>(to, endOfContiguous(target), reinterpret_cast<std::byte*>(sums.data()),
                             maskBytes(flags.read(block)), block.size());
  });
}

}  // namespace stridewise::kernels
