#include "kernels/matmul/gemm_tile.h"

#include <cstdint>
#include <type_traits>

#include "kernels/simd/barriers.h"
#include "kernels/simd/products.h"
#include "kernels/simd/vector_math.h"

namespace stridewise::kernels {
namespace {

/// A tile of the output, held in registers. Eight sums are the most that fit on x86-64, where V8
/// has 15 vector registers and issues a step's loads before its arithmetic. Unrolling the loop by
/// hand spills for the same reason.
template <class T, int kRows, int kVectors>
class GemmTile {
 public:
  HWY_INLINE explicit GemmTile(const T* bias) {
    forEachSum([&](Vector& sum, int, int column) { sum = hn::LoadU(Tag<T>(), bias + column); });
  }

  /// Adds one segment of each row times the matching rows of `panel`, and advances `panel`.
  HWY_INLINE void accumulate(const T* const* rows, Index offset, Index length, const T*& panel) {
    const T* left[kRows];
    for (int row = 0; row < kRows; ++row) left[row] = rows[row] + offset;
    const T* const end = left[0] + length;
    HWY_UNROLL(1)
    do {
      keepAsPointer(panel);
      forEachSum([&](Vector& sum, int row, int column) {
        sum = mulAdd(hn::Set(Tag<T>(), *left[row]), hn::LoadU(Tag<T>(), panel + column), sum);
      });
      panel += kPanelWidth<T>;
      for (int row = 0; row < kRows; ++row) ++left[row];
    } while (left[0] != end);
  }

  HWY_INLINE void add(const T* addend, Index stride) {
    forEachPlace(addend, stride,
                 [](Vector& sum, const T* at) { sum = hn::Add(sum, hn::LoadU(Tag<T>(), at)); });
  }

  HWY_INLINE void clamp(const Clamp& bounds) {
    if constexpr (std::is_same_v<T, float>) {
      const Vector low = hn::Set(Tag<T>(), bounds.low);
      const Vector high = hn::Set(Tag<T>(), bounds.high);
      forEachSum([&](Vector& sum, int, int) { sum = atMost(atLeast(sum, low), high); });
    }
  }

  HWY_INLINE void store(T* out, Index stride) {
    forEachPlace(out, stride, [](Vector& sum, T* at) { hn::StoreU(sum, Tag<T>(), at); });
  }

 private:
  using Vector = Vec<T>;

  template <class Visit>
  HWY_INLINE void forEachSum(Visit visit) {
    HWY_UNROLL(4)
    for (int row = 0; row < kRows; ++row) {
      HWY_UNROLL(4)
      for (int vector = 0; vector < kVectors; ++vector) {
        visit(sums_[row][vector], row, vector * static_cast<int>(kLanes<T>));
      }
    }
  }

  /// Visits each sum with its place in a matrix.
  template <class Element, class Visit>
  HWY_INLINE void forEachPlace(Element* line, Index stride, Visit visit) {
    forEachSum([&](Vector& sum, int row, int column) {
      if (column == 0 && row > 0) line += stride;
      if (column == 0) keepAsPointer(line);
      visit(sum, line + column);
    });
  }

  Vector sums_[kRows][kVectors];
};

/// Computes whole tiles from row `begin` on, and returns the first row left over.
template <class T, int kRows, int kVectors>
HWY_NOINLINE Index multiplyTiles(const RowBlock<T>& block, Index begin, const T* panel,
                                 const GemmOutput<T>& out) {
  const bool clamps = out.clamp.isActive();
  Index row = begin;
  for (; row + kRows <= block.rowCount; row += kRows) {
    GemmTile<T, kRows, kVectors> tile(out.bias);
    const T* right = panel;
    Index segment = 0;
    do {
      tile.accumulate(block.rows + row, block.segmentOffsets[segment], block.segmentLength, right);
    } while (++segment != block.segmentCount);
    if (out.addend) tile.add(out.addend + row * out.rowStride, out.rowStride);
    if (clamps) tile.clamp(out.clamp);
    tile.store(out.data + row * out.rowStride, out.rowStride);
  }
  return row;
}

template <class T, int kRows, int kVectors>
void multiplyAllRows(const RowBlock<T>& block, const T* panel, const GemmOutput<T>& out,
                     Index begin = 0) {
  const Index done = multiplyTiles<T, kRows, kVectors>(block, begin, panel, out);
  if (done < block.rowCount) multiplyTiles<T, 1, kVectors>(block, done, panel, out);
}

}  // namespace

template <class T>
void multiplyPanel(const RowBlock<T>& block, const T* panel, [[maybe_unused]] Index width,
                   const GemmOutput<T>& out) {
  Index done = 0;
  if constexpr (std::is_same_v<T, float>) {
    if (width == 4) return multiplyAllRows<T, 4, 1>(block, panel, out);
    if (width == 8) return multiplyAllRows<T, 4, 2>(block, panel, out);
    if (width == 12) return multiplyAllRows<T, 2, 3>(block, panel, out);
    // A fused step takes four cycles, and the larger Arm cores start four in each.
    if (hasManyRegisters) done = multiplyTiles<T, 4, 4>(block, 0, panel, out);
  }
  multiplyAllRows<T, 2, 4>(block, panel, out, done);
}

template void multiplyPanel(const RowBlock<float>&, const float*, Index, const GemmOutput<float>&);
template void multiplyPanel(const RowBlock<double>&, const double*, Index,
                            const GemmOutput<double>&);
template void multiplyPanel(const RowBlock<std::uint32_t>&, const std::uint32_t*, Index,
                            const GemmOutput<std::uint32_t>&);
template void multiplyPanel(const RowBlock<std::uint64_t>&, const std::uint64_t*, Index,
                            const GemmOutput<std::uint64_t>&);

}  // namespace stridewise::kernels
