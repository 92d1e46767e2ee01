#include "kernels/indexing/offset_reader.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "kernels/elementwise/row_loops.h"

namespace stridewise::kernels {
namespace {

/// Out of range on every axis.
constexpr int32_t kNoIndex = std::numeric_limits<int32_t>::min();

bool fitsInt32(DType dtype) { return itemSize(dtype) < 4 || dtype == DType::Int32; }

template <class T>
void narrowIndices(int32_t* to, const std::byte* indices, Index count) {
  const auto* const from = reinterpret_cast<const T*>(indices);
  Index i = 0;
  if constexpr (std::is_same_v<T, int64_t>) {
    const Tag<int32_t> d;
    for (; i + 4 <= count; i += 4) {
      const auto* const halves = reinterpret_cast<const int32_t*>(from + i);
      const Vec<int32_t> first = hn::LoadU(d, halves);
      const Vec<int32_t> second = hn::LoadU(d, halves + 4);
      const Vec<int32_t> low = hn::ConcatEven(d, second, first);
      const auto fits = hn::Eq(hn::ConcatOdd(d, second, first), hn::BroadcastSignBit(low));
      hn::StoreU(hn::IfThenElse(fits, low, hn::Set(d, kNoIndex)), d, to + i);
    }
  }
  STRIDEWISE_PLAIN_LOOP
  for (; i < count; ++i) {
    to[i] = std::in_range<int32_t>(from[i]) ? static_cast<int32_t>(from[i]) : kNoIndex;
  }
}

/// Whether every index is in `[0, size)`, and so is its own position.
bool arePositions(const uint32_t* indices, Index count, uint32_t size) {
  const Tag<uint32_t> d;
  Vec<uint32_t> highest = hn::Zero(d);
  const uint32_t* const end = indices + count;
  for (const uint32_t* const last = indices + (count & ~Index{15}); indices != last;
       indices += 16) {
    highest =
        hn::Max(highest, hn::Max(hn::Max(hn::LoadU(d, indices), hn::LoadU(d, indices + 4)),
                                 hn::Max(hn::LoadU(d, indices + 8), hn::LoadU(d, indices + 12))));
  }
  return hn::AllTrue(d, hn::Lt(highest, hn::Set(d, size))) &&
         std::all_of(indices, end, [&](uint32_t index) { return index < size; });
}

/// Gives whether every index was in range. As unsigned numbers, the lesser of `i` and `i + size` is
/// the position of a valid index `i`, and at least `size` for any other.
bool wrapAndScale(uint32_t* offsets, const uint32_t* indices, const uint32_t* drift, Index count,
                  uint32_t size, uint32_t stride) {
  const Tag<uint32_t> d;
  const Vec<uint32_t> sizes = hn::Set(d, size);
  const Vec<uint32_t> strides = hn::Set(d, stride);
  Vec<uint32_t> highest = hn::Zero(d);
  Index i = 0;
  const auto convertFour = [&](Index at) {
    const Vec<uint32_t> index = hn::LoadU(d, indices + at);
    const Vec<uint32_t> position = hn::Min(index, index + sizes);
    highest = hn::Max(highest, position);
    hn::StoreU(position * strides + hn::LoadU(d, drift + at), d, offsets + at);
  };
  for (; i + 8 <= count; i += 8) {
    convertFour(i);
    convertFour(i + 4);
  }
  bool valid = hn::AllTrue(d, hn::Lt(highest, sizes));
  STRIDEWISE_PLAIN_LOOP
  for (; i < count; ++i) {
    const uint32_t position = std::min(indices[i], indices[i] + size);
    valid = valid && position < size;
    offsets[i] = position * stride + drift[i];
  }
  return valid;
}

}  // namespace

OffsetReader::OffsetReader(const Tensor& indices, IndexedAxis axis)
    : dtype_(indices.dtype()),
      axis_(axis),
      stage_(indices, fitsInt32(dtype_) ? DType::Int32 : dtype_, kIndices) {}

const int32_t* OffsetReader::read(const WalkBlock& block) {
  const std::byte* const source = block.at(kIndices, itemSize(dtype_));
  const Index count = block.size();
  if (source == heldIndices_ && count <= heldCount_) return held_;
  // The first block is the largest.
  if (heldIndices_ == nullptr) traceBase(block);
  heldIndices_ = source;
  heldCount_ = count;

  held_ = narrowed(block);
  const auto* const indices = reinterpret_cast<const uint32_t*>(held_);
  const bool checks = axis_.size != IndexedAxis::kOffsets;
  const auto size = static_cast<uint32_t>(checks ? axis_.size : 0);
  if (!baseMoves_ && axis_.stride == 1 && (!checks || arePositions(indices, count, size))) {
    return held_;
  }
  const bool valid = wrapAndScale(reinterpret_cast<uint32_t*>(offsets_.data()), indices,
                                  reinterpret_cast<const uint32_t*>(drift_.data()), count, size,
                                  static_cast<uint32_t>(axis_.stride));
  return held_ = valid || !checks ? offsets_.data() : nullptr;
}

Index OffsetReader::firstBad() const {
  const auto isBad = [&](int32_t position) { return position < 0 || position >= axis_.size; };
  return std::ranges::find_if(offsets_, isBad) - offsets_.begin();
}

const int32_t* OffsetReader::narrowed(const WalkBlock& block) {
  const std::byte* const indices = stage_.read(block);
  if (fitsInt32(dtype_)) return reinterpret_cast<const int32_t*>(indices);
  const auto narrow = dtype_ == DType::Int64    ? narrowIndices<int64_t>
                      : dtype_ == DType::UInt64 ? narrowIndices<uint64_t>
                                                : narrowIndices<uint32_t>;
  narrow(offsets_.data(), indices, block.size());
  return offsets_.data();
}

void OffsetReader::traceBase(const WalkBlock& block) {
  block.traceOffsets(kBase, 0, drift_.data());
  baseMoves_ =
      block.columns.stride[kBase] != 0 || (block.rowCount > 1 && block.rows.stride[kBase] != 0);
}

}  // namespace stridewise::kernels
