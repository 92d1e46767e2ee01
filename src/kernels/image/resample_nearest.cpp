#include <bit>

#include "kernels/copy/copy_bytes.h"
#include "kernels/copy/gather_offsets.h"
#include "kernels/copy/gather_runs.h"
#include "kernels/elementwise/row_loops.h"
#include "kernels/image/resample.h"
#include "parallel/parallel.h"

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

  const int64_t cost = 3 * static_cast<int64_t>(targetRowBytes);
  parallelFor(source.dim(0) * rows.count, cost, [&](Index begin, Index end, int) {
    for (Index row = begin; row < end; ++row) {
      const Index y = row % rows.count;
      std::byte* const to = target.bytes() + row * targetRowBytes;
      const std::byte* const from =
          source.bytes() + (row / rows.count * source.dim(1) + rows.first[y]) * sourceRowBytes;
      if (row > begin && y > 0 && rows.first[y] == rows.first[y - 1]) {
        copyBytes(to, to - targetRowBytes, targetRowBytes);
      } else if (pieces > 0) {
        gatherOffsets(to, from, offsets.data(), columns.count * pieces, pieceBytes);
      } else {
        gatherRuns(to, from, columns.first.data(), columns.count, pixelBytes, pixelBytes);
      }
    }
  });
}

}  // namespace stridewise::kernels
