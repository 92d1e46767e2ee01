#include "kernels/gemm_tile.h"

#include <type_traits>

#include "kernels/keep_pointer.h"
#include "kernels/vector_math.h"

namespace stridewise::kernels {
namespace {

template <Product kProduct, class V>
HWY_INLINE V addProduct(V sum, V left, V right) {
  if constexpr (kProduct == Product::kInt16Pairs) {
    const Tag<std::int16_t> halves;
    const auto products = hn::WidenMulPairwiseAdd(Tag<std::int32_t>(), hn::BitCast(halves, left),
                                                  hn::BitCast(halves, right));
    return hn::Add(sum, hn::BitCast(hn::DFromV<V>(), products));
  } else {
    return hn::Add(sum, hn::Mul(left, right));
  }
}

/// A tile of the output, held in registers. Eight sums are the most that fit: V8 issues a step's
/// loads before its arithmetic, and has 15 vector registers on x86-64. Two rows by four vectors
/// beat four by two by a tenth, because a broadcast takes an arithmetic slot and a load does not.
template <class T, Product kProduct, int kRows, int kVectors>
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
        sum = addProduct<kProduct>(sum, hn::Set(Tag<T>(), *left[row]),
                                   hn::LoadU(Tag<T>(), panel + column));
      });
      panel += kPanelWidth<T>;
      for (int row = 0; row < kRows; ++row) ++left[row];
    } while (left[0] != end);
  }

  HWY_INLINE void add(const T* addend, Index stride) {
    forEachSum([&](Vector& sum, int row, int column) {
      sum = hn::Add(sum, hn::LoadU(Tag<T>(), addend + row * stride + column));
    });
  }

  HWY_INLINE void clamp(const Clamp& bounds) {
    if constexpr (std::is_same_v<T, float>) {
      const Vector low = hn::Set(Tag<T>(), bounds.low);
      const Vector high = hn::Set(Tag<T>(), bounds.high);
      forEachSum([&](Vector& sum, int, int) { sum = atMost(atLeast(sum, low), high); });
    }
  }

  HWY_INLINE void store(T* out, Index stride) {
    forEachSum([&](Vector& sum, int row, int column) {
      hn::StoreU(sum, Tag<T>(), out + row * stride + column);
    });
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

  Vector sums_[kRows][kVectors];
};

/// Computes whole tiles from row `begin` on, and returns the first row left over.
template <class T, Product kProduct, int kRows, int kVectors>
HWY_NOINLINE Index multiplyTiles(const RowBlock<T>& block, Index begin, const T* panel,
                                 const GemmOutput<T>& out) {
  const bool clamps = out.clamp.isActive();
  Index row = begin;
  for (; row + kRows <= block.rowCount; row += kRows) {
    GemmTile<T, kProduct, kRows, kVectors> tile(out.bias);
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

}  // namespace

template <class T, Product kProduct>
void multiplyPanel(const RowBlock<T>& block, const T* panel, const GemmOutput<T>& out) {
  const Index done = multiplyTiles<T, kProduct, 2, 4>(block, 0, panel, out);
  if (done < block.rowCount) multiplyTiles<T, kProduct, 1, 4>(block, done, panel, out);
}

void multiplyHalfPanel(const RowBlock<float>& block, const float* panel,
                       const GemmOutput<float>& out) {
  const Index done = multiplyTiles<float, Product::kPlain, 4, 2>(block, 0, panel, out);
  if (done < block.rowCount) multiplyTiles<float, Product::kPlain, 1, 2>(block, done, panel, out);
}

template void multiplyPanel<float, Product::kPlain>(const RowBlock<float>&, const float*,
                                                    const GemmOutput<float>&);
template void multiplyPanel<double, Product::kPlain>(const RowBlock<double>&, const double*,
                                                     const GemmOutput<double>&);
template void multiplyPanel<std::uint32_t, Product::kPlain>(const RowBlock<std::uint32_t>&,
                                                            const std::uint32_t*,
                                                            const GemmOutput<std::uint32_t>&);
template void multiplyPanel<std::uint64_t, Product::kPlain>(const RowBlock<std::uint64_t>&,
                                                            const std::uint64_t*,
                                                            const GemmOutput<std::uint64_t>&);
template void multiplyPanel<std::uint32_t, Product::kInt16Pairs>(const RowBlock<std::uint32_t>&,
                                                                 const std::uint32_t*,
                                                                 const GemmOutput<std::uint32_t>&);

}  // namespace stridewise::kernels
