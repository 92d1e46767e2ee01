#include "kernels/gemm_panels.h"

#include <algorithm>
#include <cstdint>

#include "kernels/simd.h"

namespace stridewise::kernels {
namespace {

template <class T>
void packPanelFromRows(const T* source, Index rowStride, Index count, T* panel) {
  const Tag<T> tag;
  HWY_UNROLL(1)
  for (Index row = 0; row < count; ++row) {
    for (Index column = 0; column < kPanelWidth<T>; column += kLanes<T>) {
      hn::StoreU(hn::LoadU(tag, source + row * rowStride + column), tag,
                 panel + row * kPanelWidth<T> + column);
    }
  }
}

/// Transposes 4 by 4 blocks of 32-bit elements; `count` is a multiple of 4.
template <class T>
void packPanelFromColumns(const T* source, Index columnStride, Index count, T* panel) {
  const Tag<T> tag;
  for (Index column = 0; column < kPanelWidth<T>; column += 4) {
    HWY_UNROLL(1)
    for (Index row = 0; row < count; row += 4) {
      const T* in = source + column * columnStride + row;
      const auto a = hn::LoadU(tag, in);
      const auto b = hn::LoadU(tag, in + columnStride);
      const auto c = hn::LoadU(tag, in + 2 * columnStride);
      const auto d = hn::LoadU(tag, in + 3 * columnStride);
      const auto lowAc = hn::InterleaveLower(tag, a, c);
      const auto lowBd = hn::InterleaveLower(tag, b, d);
      const auto highAc = hn::InterleaveUpper(tag, a, c);
      const auto highBd = hn::InterleaveUpper(tag, b, d);
      T* out = panel + row * kPanelWidth<T> + column;
      hn::StoreU(hn::InterleaveLower(tag, lowAc, lowBd), tag, out);
      hn::StoreU(hn::InterleaveUpper(tag, lowAc, lowBd), tag, out + kPanelWidth<T>);
      hn::StoreU(hn::InterleaveLower(tag, highAc, highBd), tag, out + 2 * kPanelWidth<T>);
      hn::StoreU(hn::InterleaveUpper(tag, highAc, highBd), tag, out + 3 * kPanelWidth<T>);
    }
  }
}

}  // namespace

template <class T>
const T* MatrixPanels<T>::panel(Index column, Index begin, Index count, T* scratch) const {
  if (count == 0) return scratch;
  const Index width = std::min(kPanelWidth<T>, matrix_.columns - column);
  const T* source = matrix_.at(begin, column);
  Index row = 0;
  if (width < kPanelWidth<T>) {
    std::fill_n(scratch, count * kPanelWidth<T>, T{0});
  } else if (matrix_.columnStride == 1) {
    packPanelFromRows(source, matrix_.rowStride, count, scratch);
    return scratch;
  } else if constexpr (sizeof(T) == 4) {
    if (matrix_.rowStride == 1) {
      row = count - count % 4;
      packPanelFromColumns(source, matrix_.columnStride, row, scratch);
    }
  }
  for (; row < count; ++row) {
    HWY_UNROLL(1)
    for (Index lane = 0; lane < width; ++lane) {
      scratch[row * kPanelWidth<T> + lane] = *matrix_.at(begin + row, column + lane);
    }
  }
  return scratch;
}

template class MatrixPanels<float>;
template class MatrixPanels<double>;
template class MatrixPanels<std::uint32_t>;
template class MatrixPanels<std::uint64_t>;

}  // namespace stridewise::kernels
