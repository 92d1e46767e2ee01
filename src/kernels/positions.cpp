#include "kernels/positions.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "kernels/convert.h"
#include "kernels/simd.h"
#include "tensor/walk.h"

namespace stridewise::kernels {
namespace {

/// Out of range on every axis.
constexpr int32_t kNoIndex = std::numeric_limits<int32_t>::min();

template <class T>
int32_t narrowIndex(T index) {
  return std::in_range<int32_t>(index) ? static_cast<int32_t>(index) : kNoIndex;
}

template <class T>
void narrowIndices(int32_t* to, const IndexRun& run) {
  const auto* const from = reinterpret_cast<const T*>(run.data);
  const Index count = run.count;
  const Index stride = run.stride;
  Index i = 0;
  if constexpr (std::is_same_v<T, int64_t>) {
    const Tag<int32_t> d;
    for (; stride == 1 && i + 4 <= count; i += 4) {
      const auto* const halves = reinterpret_cast<const int32_t*>(from + i);
      const Vec<int32_t> first = hn::LoadU(d, halves);
      const Vec<int32_t> second = hn::LoadU(d, halves + 4);
      const Vec<int32_t> low = hn::ConcatEven(d, second, first);
      const auto fits = hn::Eq(hn::ConcatOdd(d, second, first), hn::BroadcastSignBit(low));
      hn::StoreU(hn::IfThenElse(fits, low, hn::Set(d, kNoIndex)), d, to + i);
    }
  }
  HWY_UNROLL(1)
  for (; i < count; ++i) to[i] = narrowIndex(from[i * stride]);
}

void loadIndices(int32_t* to, const IndexRun& run) {
  if (run.dtype == DType::Int64) {
    narrowIndices<int64_t>(to, run);
  } else if (run.dtype == DType::UInt64) {
    narrowIndices<uint64_t>(to, run);
  } else if (run.dtype == DType::UInt32) {
    narrowIndices<uint32_t>(to, run);
  } else {
    convertRow(DType::Int32, to, run.dtype, run.data, run.stride, run.count);
  }
}

/// Calls `visit(run)` for each block of the walk's operand 0, in row-major order.
template <class Visitor>
void forEachIndexRun(Walk& walk, DType dtype, const Visitor& visit) {
  walk.collapse();
  const Walk::Axis row = walk.takeInner();
  walk.forEach([&](const Walk::Pointers& at) {
    for (Index done = 0, count = 0; done < row.size; done += count) {
      count = std::min(kOffsetBlock, row.size - done);
      visit(IndexRun{dtype, advanceBytes(at[0], done * row.stride[0], itemSize(dtype)),
                     row.stride[0], count});
    }
  });
}

}  // namespace

bool loadOffsets(OffsetBlock& offsets, const IndexRun& run, IndexedAxis axis, Index drift) {
  const Tag<int32_t> d;
  const Tag<uint32_t> du;
  const Index count = run.count;
  const Index whole = count & ~Index{3};
  const auto* indices = reinterpret_cast<const int32_t*>(run.data);
  if (run.dtype != DType::Int32 || run.stride != 1) {
    loadIndices(offsets.data(), run);
    indices = offsets.data();
  }

  const bool checks = axis.size != IndexedAxis::kOffsets;
  const auto size = static_cast<uint32_t>(checks ? axis.size : 0);
  const Vec<uint32_t> sizes = hn::Set(du, size);
  const Vec<uint32_t> stride = hn::Set(du, static_cast<uint32_t>(axis.stride));
  const Vec<uint32_t> advance = hn::Set(du, 4 * static_cast<uint32_t>(drift));
  Vec<uint32_t> base = hn::Iota(du, 0) * hn::Set(du, static_cast<uint32_t>(drift));
  Vec<uint32_t> highest = hn::Zero(du);
  int32_t* const out = offsets.data();
  // As unsigned numbers, the lesser of `i` and `i + size` is the position of a valid index `i`, and
  // at least `size` for any other.
  for (Index i = 0; i < whole; i += 4, base += advance) {
    const Vec<uint32_t> index = hn::BitCast(du, hn::LoadU(d, indices + i));
    const Vec<uint32_t> position = hn::Min(index, index + sizes);
    highest = hn::Max(highest, position);
    hn::StoreU(hn::BitCast(d, position * stride + base), d, out + i);
  }
  bool valid = count == 0 || hn::AllTrue(du, hn::Lt(highest, sizes));
  for (Index i = whole; i < count; ++i) {
    const auto index = static_cast<uint32_t>(indices[i]);
    const uint32_t position = std::min(index, index + size);
    valid = valid && position < size;
    out[i] = static_cast<int32_t>(position * static_cast<uint32_t>(axis.stride) +
                                  static_cast<uint32_t>(i) * static_cast<uint32_t>(drift));
  }
  return valid || !checks;
}

std::optional<Index> findBadIndex(const Tensor& indices, Index size) {
  std::optional<Index> found;
  Index position = 0;
  OffsetBlock block;
  Walk walk(indices.shape(), {&indices});
  forEachIndexRun(walk, indices.dtype(), [&](const IndexRun& run) {
    if (!found && !loadOffsets(block, run, {size, 1}, 0)) {
      const auto isBad = [&](int32_t wrapped) { return wrapped < 0 || wrapped >= size; };
      found = position + (std::ranges::find_if(block, isBad) - block.begin());
    }
    position += run.count;
  });
  return found;
}

void addOffsets(const Tensor& offsets, const Tensor& indices, IndexedAxis axis) {
  auto* sums = offsets.data<int32_t>();
  OffsetBlock block;
  Walk walk(offsets.shape(), {&indices});
  forEachIndexRun(walk, indices.dtype(), [&](const IndexRun& run) {
    loadOffsets(block, run, axis, 0);
    for (Index i = 0; i < run.count; ++i) sums[i] += block[i];
    sums += run.count;
  });
}

}  // namespace stridewise::kernels
