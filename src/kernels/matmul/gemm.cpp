#include "kernels/matmul/gemm.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "kernels/matmul/gemv.h"
#include "kernels/simd/simd.h"

namespace stridewise::kernels {
namespace {

template <class T>
constexpr std::array<T, kPanelWidth<T>> kNoBias{};

}  // namespace

template <class T>
Gemm<T>::Gemm() : scratch_((kGemmBlockDepth + kGemmBlockRows) * kPanelWidth<T>) {}

template <class T>
void Gemm<T>::multiply(const Matrix<T>& left, const Panels<T>& right, const GemmOutput<T>& out) {
  const Index depth = left.columns;
  std::array<const T*, kGemmBlockRows> rows;
  // Rows that are not contiguous are gathered a block at a time.
  std::optional<Buffer<T>> gathered;
  if (left.columnStride != 1 && depth > 1) {
    gathered.emplace(std::min(left.rows, kGemmBlockRows) * std::min(depth, kGemmBlockDepth));
  }
  const Index offset = 0;
  for (Index row = 0, rowCount = 0; row < left.rows; row += rowCount) {
    rowCount = std::min(kGemmBlockRows, left.rows - row);
    if (depth == 0) {
      // An empty sum is one product of zeros, which leaves the bias, addend and clamp to apply.
      rows.fill(kNoBias<T>.data());
      multiplyBlock({rows.data(), rowCount, &offset, 1, 1}, right, 0, 0, out.from(row, 0));
    }
    for (Index begin = 0, length = 0; begin < depth; begin += length) {
      length = std::min(kGemmBlockDepth, depth - begin);
      Matrix<T> part{left.at(row, begin), rowCount, length, left.rowStride, left.columnStride};
      if (gathered) {
        copyMatrix(part, gathered->data(), length);
        part = {gathered->data(), rowCount, length, length, 1};
      }
      HWY_UNROLL(1)
      for (Index i = 0; i < rowCount; ++i) rows[i] = part.at(i, 0);
      multiplyBlock({rows.data(), rowCount, &offset, 1, length}, right, begin, depth,
                    out.from(row, 0));
    }
  }
}

template <class T>
HWY_NOINLINE void Gemm<T>::multiplyBlock(const RowBlock<T>& block, const Panels<T>& right,
                                         Index begin, Index depth, GemmOutput<T> out) {
  if (begin > 0) {
    out.bias = nullptr;
    out.addend = out.data;
  }
  if (begin + block.depth() < depth) out.clamp = {};
  for (Index column = 0, width = 0; column < right.columns(); column += width) {
    width = std::min(kPanelWidth<T>, right.columns() - column);
    const T* panel =
        depth == 0 ? kNoBias<T>.data() : right.panel(column, begin, block.depth(), scratch_.data());
    GemmOutput<T> part = out.from(0, column);
    if (!part.bias) part.bias = kNoBias<T>.data();
    if (width == tileWidth<T>(width)) {
      multiplyPanel(block, panel, width, part);
    } else {
      multiplyEdge(block, panel, width, part);
    }
  }
}

/// The last few columns go through a wider tile in scratch, so that no kernel has a partial store.
template <class T>
void Gemm<T>::multiplyEdge(const RowBlock<T>& block, const T* panel, Index width,
                           const GemmOutput<T>& out) {
  constexpr Index kWidth = kPanelWidth<T>;
  T* tile = scratch_.data() + kGemmBlockDepth * kWidth;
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

template <class T>
void multiplyMatrices(Gemm<T>& gemm, const Matrix<T>& left, const Matrix<T>& right,
                      const GemmOutput<T>& out) {
  // With a vector on either side each element of the matrix is used once, so packing cannot pay.
  if (left.columns > 0 && !out.bias && !out.addend && !out.clamp.isActive()) {
    if (left.rows == 1 && multiplyVector(left, right, out.data)) return;
    if (right.columns == 1 && out.rowStride == 1 &&
        multiplyVector(right.transposed(), left.transposed(), out.data)) {
      return;
    }
  }
  gemm.multiply(left, MatrixPanels<T>(right), out);
}

template class Gemm<float>;
template class Gemm<double>;
template class Gemm<std::uint32_t>;
template class Gemm<std::uint64_t>;

template void multiplyMatrices(Gemm<float>&, const Matrix<float>&, const Matrix<float>&,
                               const GemmOutput<float>&);
template void multiplyMatrices(Gemm<double>&, const Matrix<double>&, const Matrix<double>&,
                               const GemmOutput<double>&);
template void multiplyMatrices(Gemm<std::uint32_t>&, const Matrix<std::uint32_t>&,
                               const Matrix<std::uint32_t>&, const GemmOutput<std::uint32_t>&);
template void multiplyMatrices(Gemm<std::uint64_t>&, const Matrix<std::uint64_t>&,
                               const Matrix<std::uint64_t>&, const GemmOutput<std::uint64_t>&);

}  // namespace stridewise::kernels
