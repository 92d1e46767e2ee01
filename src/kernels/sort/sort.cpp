#include "kernels/sort/sort.h"

#include <bit>
#include <cmath>

#include "kernels/copy/convert.h"
#include "kernels/copy/plane.h"
#include "kernels/simd/simd.h"
#include "kernels/sort/radix_sort.h"
#include "tensor/buffer.h"

namespace stridewise::kernels {
namespace {

/// Up to this many, the best so far are kept in order as they arrive.
constexpr Index kMaxInsertedRanks = 128;

/// Finds the first `count` elements of a line in sorted order. It gathers candidates until its
/// buffer is full, then keeps the best; from then on, vectors skip whatever cannot beat those.
template <class T>
class Ranking {
 public:
  using Key = hwy::MakeUnsigned<T>;

  Ranking(Index count, Index length, bool descending)
      : count_(count),
        capacity_(static_cast<Index>(
            std::min<int64_t>(length, int64_t{count} * (count <= kMaxInsertedRanks ? 1 : 2)))),
        flip_(descending ? ~Key{0} : 0),
        buffer_(int64_t{2} * capacity_),
        items_(buffer_.data()),
        spare_(items_ + capacity_) {}

  const Keyed<Key>* rank(DType dtype, const std::byte* line, Run run) {
    size_ = 0;
    hasCutoff_ = false;
    constexpr Index kBlock = 2048;
    std::array<T, kBlock> block;
    for (Index done = 0, size = 0; done < run.size; done += size) {
      size = std::min(kBlock, run.size - done);
      const void* at = advanceBytes(line, done * run.stride, itemSize(dtype));
      if (dtype != dtypeOf<T>() || run.stride != 1) {
        convertRow(dtypeOf<T>(), block.data(), dtype, at, run.stride, size);
        at = block.data();
      }
      add(static_cast<const T*>(at), size, done);
    }
    sortByKey(items_, spare_, size_);
    return items_;
  }

 private:
  static constexpr Key kSign = Key{1} << (8 * sizeof(T) - 1);
  static constexpr Index kGroup = 4 * kLanes<T>;

  Key keyOf(T value) const {
    if constexpr (std::is_floating_point_v<T>) {
      const auto bits = std::bit_cast<Key>(value + T{0});  // The sum turns -0 into 0.
      const Key ordered = bits ^ ((Key{0} - (bits >> (8 * sizeof(T) - 1))) | kSign);
      return (std::isnan(value) ? ~Key{0} : ordered) ^ flip_;
    } else {
      return static_cast<Key>(value) ^ (std::is_signed_v<T> ? kSign : 0) ^ flip_;
    }
  }
  T valueOf(Key key) const {
    key ^= flip_;
    if constexpr (std::is_floating_point_v<T>) {
      return std::bit_cast<T>((key & kSign) != 0 ? key ^ kSign : ~key);
    } else {
      return static_cast<T>(key ^ (std::is_signed_v<T> ? kSign : 0));
    }
  }

  /// Advances `i` to the first group that may hold candidates, and gives a bit for each of those.
  template <bool kDescending>
  HWY_INLINE uint32_t findCandidates(const T* at, Index& i, Index size) const {
    const Tag<T> d;
    const auto cutoff = hn::Set(d, valueOf(cutoff_));
    const auto loses = [&](Index vector) {
      const auto v = hn::LoadU(d, at + i + vector * kLanes<T>);
      return kDescending ? hn::Le(v, cutoff) : hn::Ge(v, cutoff);
    };
    HWY_UNROLL(1)
    for (; i + kGroup <= size; i += kGroup) {
      if (hn::AllTrue(d, hn::And(hn::And(loses(0), loses(1)), hn::And(loses(2), loses(3)))))
        continue;
      uint32_t bits = 0;
      for (Index vector = 0; vector < 4; ++vector) {
        bits |= hn::BitsFromMask(d, hn::Not(loses(vector))) << (vector * kLanes<T>);
      }
      return bits;
    }
    return (1U << (size - i)) - 1;
  }

  HWY_NOINLINE void add(const T* at, Index size, Index position) {
    Index i = 0;
    if (!hasCutoff_) {
      Keyed<Key>* const to = items_ + size_;
      const Index room = std::min(size, capacity_ - size_);
      for (; i < room; ++i) to[i] = {keyOf(at[i]), static_cast<int32_t>(position + i)};
      size_ += room;
      if (i < size) keepBest();
    }
    for (; i < size; i += kGroup) {
      uint32_t bits =
          flip_ != 0 ? findCandidates<true>(at, i, size) : findCandidates<false>(at, i, size);
      for (; bits != 0; bits &= bits - 1) {
        const Index found = i + std::countr_zero(bits);
        offer({keyOf(at[found]), static_cast<int32_t>(position + found)});
      }
    }
  }

  void offer(Keyed<Key> item) {
    if (item.key >= cutoff_) return;
    if (capacity_ == count_) {
      insertSorted(items_, count_ - 1, item);
      cutoff_ = items_[count_ - 1].key;
      return;
    }
    items_[size_++] = item;
    if (size_ == capacity_) keepBest();
  }

  void keepBest() {
    sortByKey(items_, spare_, size_);
    size_ = count_;
    cutoff_ = items_[count_ - 1].key;
    hasCutoff_ = true;
  }

  Index count_;
  Index capacity_;
  Key flip_;
  Buffer<Keyed<Key>> buffer_;
  Keyed<Key>* items_;
  Keyed<Key>* spare_;
  Index size_ = 0;
  bool hasCutoff_ = false;
  Key cutoff_ = 0;
};

/// One line of an output.
struct SortedLine {
  std::byte* data;
  Run run;
  size_t itemSize;
};

/// Copies from the input, so that the signs of zeros and the bits of NaNs survive.
template <class Key>
HWY_NOINLINE void storeValues(const SortedLine& to, const Keyed<Key>* items, const std::byte* line,
                              Index stride) {
  visitWidth(to.itemSize, [&to, items, line, stride, run = to.run]<class T>() {
    auto* const target = reinterpret_cast<T*>(to.data);
    for (Index i = 0; i < run.size; ++i) {
      target[i * run.stride] = reinterpret_cast<const T*>(line)[items[i].position * stride];
    }
  });
}

template <class Position, class Key>
HWY_NOINLINE void storePositions(std::byte* to, Run run, const Keyed<Key>* items) {
  for (Index i = 0; i < run.size; ++i)
    reinterpret_cast<Position*>(to)[i * run.stride] = items[i].position;
}

template <class T>
void sortLinesAs(const Walk& walk, const Walk::Axis& line, const Tensor& values,
                 const Tensor& positions, const Tensor& x, Index count, bool descending) {
  Ranking<T> ranking(count, line.size, descending);
  walk.forEach([&](const Walk::Pointers& at) {
    const auto* const items = ranking.rank(x.dtype(), at[0], {line.size, line.stride[0]});
    if (values) {
      storeValues({at[1], {count, line.stride[1]}, x.itemSize()}, items, at[0], line.stride[0]);
    }
    if (!positions) return;
    if (positions.itemSize() == 4) {
      storePositions<int32_t>(at[2], {count, line.stride[2]}, items);
    } else {
      storePositions<int64_t>(at[2], {count, line.stride[2]}, items);
    }
  });
}

}  // namespace

void sortInto(const Tensor& values, const Tensor& positions, const Tensor& x, size_t axis,
              bool descending) {
  const Tensor& either = values ? values : positions;
  if (either.size() == 0) return;
  Walk walk(x.shape(), {&x, &either, positions ? &positions : &either});
  const Walk::Axis line = walk.take(axis);
  walk.collapse();
  auto sortLines = sortLinesAs<int32_t>;
  if (isFloat(x.dtype())) {
    sortLines = x.itemSize() == 8 ? sortLinesAs<double> : sortLinesAs<float>;
  } else if (x.dtype() == DType::Int64) {
    sortLines = sortLinesAs<int64_t>;
  } else if (x.dtype() == DType::UInt32 || x.dtype() == DType::UInt64) {
    sortLines = sortLinesAs<uint64_t>;
  }
  sortLines(walk, line, values, positions, x, either.dim(axis), descending);
}

}  // namespace stridewise::kernels
