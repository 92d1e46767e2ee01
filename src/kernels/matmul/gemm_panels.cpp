#include "kernels/matmul/gemm_panels.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "kernels/simd/barriers.h"

namespace stridewise::kernels {
namespace {

template <class T>
HWY_NOINLINE void copyPanelRows(const T* source, Index rowStride, Index count, T* panel) {
  const Tag<T> tag;
  HWY_UNROLL(1)
  for (Index row = 0; row < count; ++row) {
    const T* from = source + row * rowStride;
    T* to = panel + row * kPanelWidth<T>;
    keepAsPointer(from);
    keepAsPointer(to);
    for (Index i = 0; i < kPanelWidth<T>; i += kLanes<T>) {
      hn::StoreU(hn::LoadU(tag, from + i), tag, to + i);
    }
  }
}

}  // namespace

void copyIntoRows(size_t width, const CopyTile& tile) {
  const auto shortestSide = static_cast<size_t>(std::min(tile.rows.size, tile.columns.size));
  if (tile.columns.from == 1) {
    copyRows(width, tile);
  } else if (tile.rows.from == 1 && shortestSide >= 16 / width) {
    copyTransposed(width, tile);
  } else {
    copyElements(width, tile);
  }
}

template <class T>
const T* MatrixPanels<T>::panel(Index column, Index begin, Index count, T* scratch) const {
  if (count == 0) return scratch;
  const Index width = std::min(kPanelWidth<T>, matrix_.columns - column);
  const Matrix<T> part{matrix_.at(begin, column), count, width, matrix_.rowStride,
                       matrix_.columnStride};
  if (width == kPanelWidth<T> && part.columnStride == 1) {
    copyPanelRows(part.data, part.rowStride, count, scratch);
    return scratch;
  }
  if (width < kPanelWidth<T>) {
    static constexpr std::array<T, kPanelWidth<T>> kZeros{};
    copyPanelRows(kZeros.data(), 0, count, scratch);
  }
  copyMatrix(part, scratch, kPanelWidth<T>);
  return scratch;
}

template class MatrixPanels<float>;
template class MatrixPanels<double>;
template class MatrixPanels<std::uint32_t>;
template class MatrixPanels<std::uint64_t>;

}  // namespace stridewise::kernels
