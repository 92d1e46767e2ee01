#include "kernels/matmul/panel_layout.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

#include "kernels/copy/copy_bytes.h"
#include "kernels/simd/simd.h"
#include "tensor/buffer.h"

namespace stridewise::kernels {
namespace {

/// Where an element of the first four rows lies.
constexpr Index placeInQuad(PanelOrder order, Index row, Index column) {
  if (order == PanelOrder::Quads) return column * 4 + row;
  return row / 2 * 32 + column / 8 * 16 + column % 4 * 4 + row % 2 * 2 + column % 8 / 4;
}

constexpr uint8_t flipOfColumn(const PanelLayout& layout, Index column) {
  return layout.flip ^ (layout.order == PanelOrder::Pairs && column % 8 < 4 ? 0x80 : 0);
}

/// Transposes a matrix of chunks in place, by following the cycles of that permutation.
HWY_NOINLINE void transposeChunks(std::byte* chunks, size_t chunkBytes, size_t rows,
                                  size_t columns) {
  const Buffer<std::byte> held(static_cast<int64_t>(chunkBytes));
  const Buffer<bool> moved(static_cast<int64_t>(rows * columns));
  std::fill_n(moved.data(), rows * columns, false);
  for (size_t start = 0; start < rows * columns; ++start) {
    if (moved.data()[start]) continue;
    copyBytes(held.data(), chunks + start * chunkBytes, chunkBytes);
    for (size_t at = start; !moved.data()[at];) {
      moved.data()[at] = true;
      const size_t from = at % rows * columns + at / rows;
      copyBytes(chunks + at * chunkBytes, from == start ? held.data() : chunks + from * chunkBytes,
                chunkBytes);
      at = from;
    }
  }
}

}  // namespace

void interleavePanel(const PanelLayout& layout, const uint8_t* rows, Index depth, uint8_t* panel) {
  const Tag<uint8_t> bytes;
  const Tag<uint16_t> pairs;
  const Tag<int32_t> wide;
  const auto pairOrder =
      hn::Dup128VecFromValues(bytes, 0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15);
  std::array<int32_t, kPackedWidth> sums{};
  STRIDEWISE_PLAIN_LOOP
  for (Index row = 0; row < depth; row += 4, panel += kQuadBytes) {
    const auto load = [&](Index i) {
      return hn::Xor(hn::LoadU(bytes, rows + (row + i) * kPackedWidth),
                     hn::Set(bytes, row + i < depth ? layout.flip : 0));
    };
    // Neighbouring rows side by side: two vectors for the upper pair of rows, two for the lower.
    const std::array zipped{
        hn::InterleaveLower(bytes, load(0), load(1)), hn::InterleaveUpper(bytes, load(0), load(1)),
        hn::InterleaveLower(bytes, load(2), load(3)), hn::InterleaveUpper(bytes, load(2), load(3))};
    for (Index i = 0; i < 4; ++i) {
      const auto upper = hn::BitCast(pairs, zipped[i / 2]);
      const auto lower = hn::BitCast(pairs, zipped[i / 2 + 2]);
      auto values = hn::BitCast(bytes, i % 2 == 0 ? hn::InterleaveLower(pairs, upper, lower)
                                                  : hn::InterleaveUpper(pairs, upper, lower));
      const auto sum = hn::SumsOf2(hn::SumsOf2(hn::BitCast(Tag<int8_t>(), values)));
      hn::StoreU(hn::Add(sum, hn::LoadU(wide, &sums[4 * i])), wide, &sums[4 * i]);
      if (layout.order == PanelOrder::Pairs) {
        values = hn::Xor(hn::TableLookupBytes(zipped[i], pairOrder),
                         hn::BitCast(bytes, hn::Set(pairs, 0x80)));
      }
      hn::StoreU(values, bytes, panel + 16 * i);
    }
  }
  if (layout.hasSums) std::memcpy(panel, sums.data(), sizeof sums);
}

void readPanelColumn(const PanelLayout& layout, const uint8_t* panel, Index depth, Index column,
                     uint8_t* out) {
  STRIDEWISE_PLAIN_LOOP
  for (Index row = 0; row < depth; ++row) {
    out[row] = panel[row / 4 * kQuadBytes + placeInQuad(layout.order, row % 4, column)] ^
               flipOfColumn(layout, column);
  }
}

// Bands of rows are cut first, so that the pieces which then move far fill whole cache lines.
void cutIntoPanels(std::byte* matrix, size_t itemSize, Index rows, Index columns) {
  const size_t piece = kPackedWidth * itemSize;
  const size_t line = static_cast<size_t>(columns) * itemSize;
  const size_t panels = ceilDiv(line, piece);
  const size_t bandRows = std::gcd(static_cast<size_t>(rows), 16 / itemSize);
  const size_t bands = static_cast<size_t>(rows) / bandRows;
  const Buffer<std::byte> source(static_cast<int64_t>(bandRows * line));
  for (size_t band = bands; band-- > 0;) {
    std::memcpy(source.data(), matrix + band * bandRows * line, bandRows * line);
    std::byte* to = matrix + band * bandRows * panels * piece;
    for (size_t at = 0; at < line; at += piece) {
      if (line - at < piece) std::memset(to, 0, bandRows * piece);
      STRIDEWISE_PLAIN_LOOP
      for (size_t row = 0; row < bandRows; ++row, to += piece) {
        copyBytes(to, source.data() + row * line + at, std::min(piece, line - at));
      }
    }
  }
  transposeChunks(matrix, bandRows * piece, bands, panels);
}

}  // namespace stridewise::kernels
