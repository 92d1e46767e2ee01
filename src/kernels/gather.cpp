#include "kernels/gather.h"

#include <algorithm>

#include "kernels/copy_bytes.h"
#include "kernels/simd.h"
#include "tensor/walk.h"

namespace stridewise::kernels {
namespace {

enum GatherOperand : uint8_t { kGathered, kGatherBase, kGatherIndices };

template <class T>
void gatherRunOf(std::byte* target, Index stride, const std::byte* base, const int32_t* offsets,
                 Index count) {
  auto* to = reinterpret_cast<T*>(target);
  const auto* const from = reinterpret_cast<const T*>(base);
  Index i = 0;
  if constexpr (sizeof(T) >= 4) {
    const Tag<T> d;
    for (; stride == 1 && i + kLanes<T> <= count; i += kLanes<T>, to += kLanes<T>) {
      Vec<T> picked = hn::Set(d, from[offsets[i]]);
      for (Index lane = 1; lane < kLanes<T>; ++lane) {
        picked = hn::InsertLane(picked, static_cast<size_t>(lane), from[offsets[i + lane]]);
      }
      hn::StoreU(picked, d, to);
    }
  }
  HWY_UNROLL(4)
  for (; i < count; ++i, to += stride) *to = from[offsets[i]];
}

void gatherRows(std::byte* to, size_t rowStride, const std::byte* base, size_t width,
                const int32_t* offsets, Index count, size_t rowBytes) {
  for (Index i = 0; i < count; ++i, to += rowStride) {
    copyBytes(to, advanceBytes(base, offsets[i], width), rowBytes);
  }
}

/// Gathers the two innermost axes.
class PlaneGatherer {
 public:
  PlaneGatherer(const Lookup& source, const Walk::Axis& rows, const Walk::Axis& columns)
      : source_(source),
        width_(source.base.itemSize()),
        gatherRun_(visitWidth(width_, []<class T>() { return &gatherRunOf<T>; })),
        movesRows_(columns.stride[kGatherIndices] == 0 && columns.stride[kGatherBase] == 1),
        along_(columns),
        across_(rows) {
    constexpr Index kShortRow = 12;
    if (movesRows_ || columns.size < std::min(kShortRow, rows.size)) std::swap(along_, across_);
    // Unless they share their indices, long rows are best finished one by one.
    blocksFirst_ =
        movesRows_ || along_.stride[kGathered] != 1 || across_.stride[kGatherIndices] == 0;
  }

  bool operator()(const Walk::Pointers& at) {
    const Index batch = blocksFirst_ ? across_.size : 1;
    for (Index line = 0; line < across_.size; line += batch) {
      for (Index done = 0, count = 0; done < along_.size; done += count) {
        count = std::min(kOffsetBlock, along_.size - done);
        if (!gatherBlock(at, line, batch, done, count)) return false;
      }
    }
    return true;
  }

 private:
  bool gatherBlock(const Walk::Pointers& at, Index line, Index lines, Index start, Index count) {
    const DType indexType = source_.indices.dtype();
    for (Index i = line; i < line + lines; ++i) {
      const auto address = [&](GatherOperand operand, size_t width) {
        return advanceBytes(at[operand],
                            i * across_.stride[operand] + start * along_.stride[operand], width);
      };
      if (i == line || across_.stride[kGatherIndices] != 0) {
        const IndexRun run{indexType, address(kGatherIndices, itemSize(indexType)),
                           along_.stride[kGatherIndices], count};
        if (!loadOffsets(offsets_, run, source_.axis, along_.stride[kGatherBase])) return false;
      }
      if (movesRows_) {
        gatherRows(address(kGathered, width_),
                   static_cast<size_t>(along_.stride[kGathered]) * width_,
                   address(kGatherBase, width_), width_, offsets_.data(), count,
                   static_cast<size_t>(across_.size) * width_);
        break;
      }
      gatherRun_(address(kGathered, width_), along_.stride[kGathered], address(kGatherBase, width_),
                 offsets_.data(), count);
    }
    return true;
  }

  const Lookup& source_;
  size_t width_;
  decltype(&gatherRunOf<uint8_t>) gatherRun_;
  /// Whether each index picks a contiguous row, which then lies `across_`.
  bool movesRows_;
  /// The axis of a block of offsets, and the other one.
  Walk::Axis along_;
  Walk::Axis across_;
  bool blocksFirst_;
  OffsetBlock offsets_;
};

}  // namespace

bool gather(const Tensor& target, const Lookup& source) {
  Walk walk(target.shape(), {&target, &source.base, &source.indices});
  walk.collapse();
  const Walk::Axis columns = walk.takeInner();
  PlaneGatherer gatherPlane(source, walk.takeInner(), columns);
  bool valid = true;
  walk.forEach([&](const Walk::Pointers& at) { valid = valid && gatherPlane(at); });
  return valid;
}

}  // namespace stridewise::kernels
