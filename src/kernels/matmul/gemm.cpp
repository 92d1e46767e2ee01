#include "kernels/matmul/gemm.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "kernels/matmul/gemv.h"
#include "kernels/simd/simd.h"

namespace stridewise::kernels {
namespace {

template <class T>
constexpr std::array<T, kPanelWidth<T>> kNoBias{};

/// The last few columns go through a wider tile, so that no kernel has a partial store.
template <class T>
HWY_NOINLINE void multiplyEdge(const RowBlock<T>& block, const T* panel, Index width,
                               const GemmOutput<T>& out) {
  constexpr Index kWidth = kPanelWidth<T>;
  alignas(64) T tile[kGemmTallRows * kWidth];
  std::array<T, kWidth> bias{};
  copyValues(bias.data(), out.bias, width);
  if (out.addend) {
    std::fill_n(tile, block.rowCount * kWidth, T{0});
    copyMatrix<T>({out.addend, block.rowCount, width, out.rowStride, 1}, tile, kWidth);
  }
  multiplyPanel<T>(block, panel, tileWidth<T>(width),
                   {tile, kWidth, bias.data(), out.addend ? tile : nullptr, out.clamp});
  copyMatrix<T>({tile, block.rowCount, width, kWidth, 1}, out.data, out.rowStride);
}

/// Rows that are not contiguous are gathered a block at a time, into 192 KiB.
template <class T>
constexpr Index kGatheredRows = kGemmBlockRows * 4 / sizeof(T);

template <class T>
HWY_NOINLINE void multiplyPart(const Matrix<T>& left, const Panels<T>& right,
                               const ProductBlock& part, const GemmOutput<T>& out) {
  const Index depth = left.columns;
  const Index offset = 0;
  std::array<const T*, kGemmTallRows> rows;
  alignas(64) T gathered[kGatheredRows<T> * kGemmBlockDepth];
  if (depth == 0) {
    // An empty sum is one product of zeros, which leaves the bias, addend and clamp to apply.
    rows.fill(kNoBias<T>.data());
    multiplyBlock<T>({rows.data(), part.rowCount, &offset, 1, 1}, right, 0, 0, part, out);
  }
  for (Index begin = 0, length = 0; begin < depth; begin += length) {
    length = std::min(kGemmBlockDepth, depth - begin);
    Matrix<T> block{left.at(part.row, begin), part.rowCount, length, left.rowStride,
                    left.columnStride};
    if (left.columnStride != 1 && depth > 1) {
      copyMatrix(block, gathered, length);
      block = {gathered, part.rowCount, length, length, 1};
    }
    HWY_UNROLL(1)
    for (Index i = 0; i < part.rowCount; ++i) rows[i] = block.at(i, 0);
    multiplyBlock<T>({rows.data(), part.rowCount, &offset, 1, length}, right, begin, depth, part,
                     out);
  }
}

}  // namespace

template <class T>
HWY_NOINLINE void multiplyBlock(const RowBlock<T>& block, const Panels<T>& right, Index begin,
                                Index depth, const ProductBlock& part, GemmOutput<T> out) {
  alignas(64) T scratch[kGemmBlockDepth * kPanelWidth<T>];
  if (begin > 0) {
    out.bias = nullptr;
    out.addend = out.data;
  }
  if (begin + block.depth() < depth) out.clamp = {};
  for (Index column = part.column, width = 0; column < part.columnEnd; column += width) {
    width = std::min(kPanelWidth<T>, part.columnEnd - column);
    const T* panel =
        depth == 0 ? kNoBias<T>.data() : right.panel(column, begin, block.depth(), scratch);
    GemmOutput<T> place = out.from(part.row, column);
    if (!place.bias) place.bias = kNoBias<T>.data();
    if (width == tileWidth<T>(width)) {
      multiplyPanel(block, panel, width, place);
    } else {
      multiplyEdge(block, panel, width, place);
    }
  }
}

template <class T>
void multiplyPanels(const Matrix<T>& left, const Panels<T>& right, const GemmOutput<T>& out) {
  const Index blockRows = left.columnStride == 1 ? kGemmTallRows : kGatheredRows<T>;
  forEachProductBlock({left.rows, right.columns(), left.columns, blockRows, kPanelWidth<T>},
                      [&](const ProductBlock& part, int) { multiplyPart(left, right, part, out); });
}

template <class T>
void multiplyMatrices(const Matrix<T>& left, const Matrix<T>& right, const GemmOutput<T>& out) {
  // With a vector on either side each element of the matrix is used once, so packing cannot pay.
  if (left.columns > 0 && !out.bias && !out.addend && !out.clamp.isActive()) {
    if (left.rows == 1 && multiplyVector(left, right, out.data)) return;
    if (right.columns == 1 && out.rowStride == 1 &&
        multiplyVector(right.transposed(), left.transposed(), out.data)) {
      return;
    }
  }
  multiplyPanels(left, MatrixPanels<T>(right), out);
}

#define STRIDEWISE_PRODUCTS_OF(T)                                                           \
  template void multiplyPanels(const Matrix<T>&, const Panels<T>&, const GemmOutput<T>&);   \
  template void multiplyMatrices(const Matrix<T>&, const Matrix<T>&, const GemmOutput<T>&); \
  template void multiplyBlock(const RowBlock<T>&, const Panels<T>&, Index, Index,           \
                              const ProductBlock&, GemmOutput<T>)
STRIDEWISE_PRODUCTS_OF(float);
STRIDEWISE_PRODUCTS_OF(double);
STRIDEWISE_PRODUCTS_OF(std::uint32_t);
STRIDEWISE_PRODUCTS_OF(std::uint64_t);
#undef STRIDEWISE_PRODUCTS_OF

}  // namespace stridewise::kernels
