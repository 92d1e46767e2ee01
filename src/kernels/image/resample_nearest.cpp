#include <bit>
#include <cstring>

#include "kernels/copy/gather_offsets.h"
#include "kernels/copy/gather_runs.h"
#include "kernels/elementwise/row_loops.h"
#include "kernels/image/resample.h"

namespace stridewise::kernels {

Taps Taps::identity(Index size) {
  Taps taps(size, 1);
  STRIDEWISE_PLAIN_LOOP
  for (Index i = 0; i < size; ++i) {
    taps.first[i] = i;
    taps.weights[i] = 1;
  }
  return taps;
}

void resampleNearest(const Tensor& target, const Tensor& source, const Taps& rows,
                     const Taps& columns) {
  const size_t pixelBytes = source.dim(3) * source.itemSize();
  const size_t sourceRowBytes = source.dim(2) * pixelBytes;
  const size_t targetRowBytes = columns.count * pixelBytes;

  // A narrow pixel is gathered in the widest pieces that divide it.
  const size_t pieceBytes = size_t{1} << std::countr_zero(pixelBytes | 8U);
  const auto pieces = static_cast<Index>(pixelBytes < 16 ? pixelBytes / pieceBytes : 0);
  const Buffer<int32_t> offsets(columns.count * pieces);
  STRIDEWISE_PLAIN_LOOP
  for (Index i = 0; i < columns.count * pieces; ++i) {
    offsets[i] = columns.first[i / pieces] * pieces + i % pieces;
  }

  std::byte* to = target.bytes();
  for (Index plane = 0; plane < source.dim(0); ++plane) {
    for (Index y = 0; y < rows.count; ++y, to += targetRowBytes) {
      const std::byte* const from =
          source.bytes() + (plane * source.dim(1) + rows.first[y]) * sourceRowBytes;
      if (y > 0 && rows.first[y] == rows.first[y - 1]) {
        std::memcpy(to, to - targetRowBytes, targetRowBytes);
      } else if (pieces > 0) {
        gatherOffsets(to, from, offsets.data(), columns.count * pieces, pieceBytes);
      } else {
        gatherRuns(to, from, columns.first.data(), columns.count, pixelBytes, pixelBytes);
      }
    }
  }
}

}  // namespace stridewise::kernels
