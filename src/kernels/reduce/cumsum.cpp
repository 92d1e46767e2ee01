#include "kernels/reduce/cumsum.h"

#include "kernels/reduce/lines.h"
#include "kernels/simd/simd.h"

namespace stridewise::kernels {
namespace {

template <class T, class Total>
HWY_NOINLINE void cumsumRow(T* to, const T* from, Index length, Index step, bool exclusive) {
  Total total = 0;
  Index i = 0;
  // In pairs, which halves the chain of additions that wait for each other.
  for (; length >= 2; length -= 2, i += 2 * step) {
    const Total first = from[i];
    const Total middle = total + first;
    const Total next = total + (first + from[i + step]);
    to[i] = static_cast<T>(exclusive ? total : middle);
    to[i + step] = static_cast<T>(exclusive ? middle : next);
    total = next;
  }
  if (length > 0) to[i] = static_cast<T>(exclusive ? total : total + from[i]);
}

template <class T, class Total>
HWY_NOINLINE void cumsumStep(T* to, const T* from, Total* totals, Index width, bool exclusive) {
  const Tag<Total> wide;
  const hn::Rebind<T, Tag<Total>> narrow;
  Index i = 0;
  for (; i + kLanes<Total> <= width; i += kLanes<Total>) {
    const auto before = hn::LoadU(wide, totals + i);
    if constexpr (std::is_same_v<T, Total>) {
      const auto after = hn::Add(before, hn::LoadU(narrow, from + i));
      hn::StoreU(after, wide, totals + i);
      hn::StoreU(exclusive ? before : after, narrow, to + i);
    } else {
      const auto after = hn::Add(before, hn::PromoteTo(wide, hn::LoadU(narrow, from + i)));
      hn::StoreU(after, wide, totals + i);
      hn::StoreU(hn::DemoteTo(narrow, exclusive ? before : after), narrow, to + i);
    }
  }
  HWY_UNROLL(1)
  for (; i < width; ++i) {
    const Total before = totals[i];
    totals[i] += from[i];
    to[i] = static_cast<T>(exclusive ? before : totals[i]);
  }
}

template <class T, class Total>
void cumsumBlock(const LineBlock& block, bool exclusive, bool reverse) {
  const Index rows = block.to.outer.size;
  const Index width = block.to.inner.size;
  std::array<Total, LineBlock::kMaxLines> totals;
  if (!block.byRows) std::fill_n(totals.data(), width, 0);
  for (Index i = 0; i < rows; ++i) {
    T* const to = block.to.row<T>(reverse ? rows - 1 - i : i);
    const T* const from = block.from.row<T>(reverse ? rows - 1 - i : i);
    if (block.byRows) {
      const Index start = reverse ? width - 1 : 0;
      cumsumRow<T, Total>(to + start, from + start, width, reverse ? -1 : 1, exclusive);
    } else {
      cumsumStep(to, from, totals.data(), width, exclusive);
    }
  }
}

}  // namespace

void cumsumInto(const Tensor& out, const Tensor& x, size_t axis, bool exclusive, bool reverse) {
  if (out.size() == 0) return;
  const bool isWide = out.itemSize() == 8;
  const bool hasFloats = isFloat(out.dtype());
  const DType widened = hasFloats ? DType::Float32 : DType::Int32;
  const auto kernel = hasFloats
                          ? (isWide ? cumsumBlock<double, double> : cumsumBlock<float, double>)
                      : isWide ? cumsumBlock<uint64_t, uint64_t>
                               : cumsumBlock<uint32_t, uint32_t>;
  Lines(out, x, {axis, axis + 1}, out.itemSize() < 4 ? widened : out.dtype())
      .forEachBlock(16, [&](const LineBlock& block) { kernel(block, exclusive, reverse); });
}

}  // namespace stridewise::kernels
