#include "kernels/copy_tile.h"

#include <algorithm>

#include "kernels/copy_bytes.h"
#include "kernels/simd.h"
#include "tensor/tensor.h"

namespace stridewise::kernels {
namespace {

template <class T>
void copyElementsOf(T* to, const T* from, CopyAxis rows, CopyAxis columns) {
  for (Index row = 0; row < rows.size; ++row) {
    T* target = to + row * rows.to;
    const T* source = from + row * rows.from;
    HWY_UNROLL(4)
    for (Index left = columns.size; left > 0; --left) {
      *target = *source;
      target += columns.to;
      source += columns.from;
    }
  }
}

template <class T>
void fillRowsOf(T* to, const T* from, CopyAxis rows, Index length) {
  const Tag<T> d;
  for (Index row = 0; row < rows.size; ++row) {
    T* target = to + row * rows.to;
    T* const last = target + length - kLanes<T>;
    const Vec<T> value = hn::Set(d, from[row * rows.from]);
    for (; last - target >= 4 * kLanes<T>; target += 4 * kLanes<T>) {
      for (Index i = 0; i < 4; ++i) hn::StoreU(value, d, target + i * kLanes<T>);
    }
    for (; target < last; target += kLanes<T>) hn::StoreU(value, d, target);
    hn::StoreU(value, d, last);
  }
}

/// A square of one vector a side. Each round riffles the two halves of the rows together.
template <class T>
HWY_INLINE void transposeSquare(T* to, Index toStride, const T* from, Index fromStride) {
  constexpr Index kSide = kLanes<T>;
  const Tag<T> d;
  Vec<T> rows[kSide];
  HWY_UNROLL(16)
  for (Index i = 0; i < kSide; ++i) rows[i] = hn::LoadU(d, from + i * fromStride);
  HWY_UNROLL(4)
  for (Index round = 1; round < kSide; round *= 2) {
    Vec<T> riffled[kSide];
    HWY_UNROLL(8)
    for (Index i = 0; i < kSide / 2; ++i) {
      riffled[2 * i] = hn::InterleaveLower(d, rows[i], rows[i + kSide / 2]);
      riffled[2 * i + 1] = hn::InterleaveUpper(d, rows[i], rows[i + kSide / 2]);
    }
    HWY_UNROLL(16)
    for (Index i = 0; i < kSide; ++i) rows[i] = riffled[i];
  }
  HWY_UNROLL(16)
  for (Index i = 0; i < kSide; ++i) hn::StoreU(rows[i], d, to + i * toStride);
}

template <class T>
void copyTransposedOf(T* to, const T* from, CopyAxis rows, CopyAxis columns) {
  // The last square of a side overlaps the one before it.
  for (Index nextRow = 0; nextRow < rows.size; nextRow += kLanes<T>) {
    const Index row = std::min(nextRow, rows.size - kLanes<T>);
    for (Index next = 0; next < columns.size; next += kLanes<T>) {
      const Index column = std::min(next, columns.size - kLanes<T>);
      transposeSquare(to + row * rows.to + column, rows.to, from + column * columns.from + row,
                      columns.from);
    }
  }
}

}  // namespace

void copyElements(size_t width, const CopyTile& tile) {
  constexpr Index kShortRow = 8;
  const bool byColumns = tile.columns.size < std::min(kShortRow, tile.rows.size);
  visitWidth(width, [&]<class T>() {
    copyElementsOf(reinterpret_cast<T*>(tile.to), reinterpret_cast<const T*>(tile.from),
                   byColumns ? tile.columns : tile.rows, byColumns ? tile.rows : tile.columns);
  });
}

void copyRows(size_t width, const CopyTile& tile) {
  const size_t bytes = static_cast<size_t>(tile.columns.size) * width;
  const CopyAxis rows = tile.rows;
  std::byte* const to = tile.to;
  const std::byte* const from = tile.from;
  for (Index row = 0; row < rows.size; ++row) {
    copyBytes(advanceBytes(to, row * rows.to, width), advanceBytes(from, row * rows.from, width),
              bytes);
  }
}

void fillRows(size_t width, const CopyTile& tile) {
  visitWidth(width, [&]<class T>() {
    fillRowsOf(reinterpret_cast<T*>(tile.to), reinterpret_cast<const T*>(tile.from), tile.rows,
               tile.columns.size);
  });
}

void copyTransposed(size_t width, const CopyTile& tile) {
  visitWidth(width, [&]<class T>() {
    copyTransposedOf(reinterpret_cast<T*>(tile.to), reinterpret_cast<const T*>(tile.from),
                     tile.rows, tile.columns);
  });
}

}  // namespace stridewise::kernels
