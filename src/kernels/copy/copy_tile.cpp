#include "kernels/copy/copy_tile.h"

#include <algorithm>

#include "kernels/copy/copy_bytes.h"
#include "kernels/simd/simd.h"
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

/// Transposes a square of one vector a side. Each round riffles the two halves of its rows.
template <class T>
HWY_INLINE void transposeVectors(Vec<T> (&rows)[kLanes<T>]) {
  constexpr Index kSide = kLanes<T>;
  const Tag<T> d;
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
}

/// With fewer rows than a side, the last one read is repeated, or the last ones are not written.
template <class T, Index kRead = kLanes<T>, Index kWritten = kLanes<T>>
HWY_INLINE void transposeSquare(T* to, Index toStride, const T* from, Index fromStride) {
  const Tag<T> d;
  Vec<T> rows[kLanes<T>];
  HWY_UNROLL(16)
  for (Index i = 0; i < kLanes<T>; ++i) {
    rows[i] = hn::LoadU(d, from + std::min(i, kRead - 1) * fromStride);
  }
  transposeVectors<T>(rows);
  HWY_UNROLL(16)
  for (Index i = 0; i < kWritten; ++i) hn::StoreU(rows[i], d, to + i * toStride);
}

/// The last square of a side overlaps the one before it.
template <class T>
void copyTransposedOf(T* to, const T* from, CopyAxis rows, CopyAxis columns) {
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
  // Source lines that lie a large power of two apart evict each other from the cache before they
  // are used up, so such a tile is packed first.
  constexpr size_t kAliasingBytes = 1024;
  alignas(16) std::array<std::byte, 2 * kCopyTileBytes> packed;
  const std::byte* from = tile.from;
  const CopyAxis rows = tile.rows;
  CopyAxis columns = tile.columns;
  if (static_cast<size_t>(columns.from) * width % kAliasingBytes == 0 &&
      static_cast<size_t>(rows.size * columns.size) <= packed.size() / width) {
    copyRows(width, {packed.data(), from, {columns.size, rows.size, columns.from}, rows});
    from = packed.data();
    columns.from = rows.size;
  }
  visitWidth(width, [&]<class T>() {
    copyTransposedOf(reinterpret_cast<T*>(tile.to), reinterpret_cast<const T*>(from), rows,
                     columns);
  });
}

// In both, a pixel's vector reaches into the next pixel, so the last one is left.
Index splitThreeChannels(const CopyTile& tile) {
  auto* to = reinterpret_cast<uint32_t*>(tile.to);
  const auto* from = reinterpret_cast<const uint32_t*>(tile.from);
  const Index plane = tile.rows.to;
  const Index pixel = tile.columns.from;
  const Index count = (tile.columns.size - 1) & ~Index{3};
  for (const uint32_t* const end = to + count; to != end; to += 4, from += 4 * pixel) {
    transposeSquare<uint32_t, 4, 3>(to, plane, from, pixel);
  }
  return count;
}

Index mergeThreeChannels(const CopyTile& tile) {
  auto* to = reinterpret_cast<uint32_t*>(tile.to);
  const auto* from = reinterpret_cast<const uint32_t*>(tile.from);
  const Index plane = tile.columns.from;
  const Index count = (tile.rows.size - 1) & ~Index{3};
  for (const uint32_t* const end = from + count; from != end; from += 4, to += 12) {
    transposeSquare<uint32_t, 3, 4>(to, 3, from, plane);
  }
  return count;
}

}  // namespace stridewise::kernels
