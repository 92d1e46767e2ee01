#include "kernels/matmul/gemv.h"

#include <algorithm>
#include <cstdint>

#include "kernels/simd/products.h"
#include "parallel/parallel.h"

namespace stridewise::kernels {
namespace {

/// Long dot products are summed in pieces of this length, which bounds their drift.
constexpr Index kDotPiece = 2048;

/// out[i] += vector · line i, for kLines contiguous lines that lie `stride` apart.
template <int kLines, class T>
HWY_NOINLINE void addDotProducts(const T* vector, const T* lines, Index stride, Index length,
                                 T* out) {
  const Tag<T> tag;
  Vec<T> sums[kLines];
  for (auto& sum : sums) sum = hn::Zero(tag);
  Index k = 0;
  HWY_UNROLL(1)
  for (; k + kLanes<T> <= length; k += kLanes<T>) {
    const auto factor = hn::LoadU(tag, vector + k);
    for (int i = 0; i < kLines; ++i) {
      sums[i] = mulAdd(factor, hn::LoadU(tag, lines + i * stride + k), sums[i]);
    }
  }
  for (int i = 0; i < kLines; ++i) out[i] += hn::ReduceSum(tag, sums[i]);
  HWY_UNROLL(1)
  for (; k < length; ++k) {
    for (int i = 0; i < kLines; ++i) out[i] += vector[k] * lines[i * stride + k];
  }
}

/// out += the sum of kLines contiguous lines, each times its factor.
template <int kLines, class T>
HWY_NOINLINE void addScaledLines(const T* factors, Index factorStride, const T* lines, Index stride,
                                 Index length, T* out) {
  const Tag<T> tag;
  Vec<T> scales[kLines];
  for (int i = 0; i < kLines; ++i) scales[i] = hn::Set(tag, factors[i * factorStride]);
  Index k = 0;
  HWY_UNROLL(1)
  for (; k + kLanes<T> <= length; k += kLanes<T>) {
    auto sum = hn::Mul(scales[0], hn::LoadU(tag, lines + k));
    for (int i = 1; i < kLines; ++i) {
      sum = mulAdd(scales[i], hn::LoadU(tag, lines + i * stride + k), sum);
    }
    hn::StoreU(hn::Add(hn::LoadU(tag, out + k), sum), tag, out + k);
  }
  HWY_UNROLL(1)
  for (; k < length; ++k) {
    T sum = 0;
    for (int i = 0; i < kLines; ++i) sum += hn::GetLane(scales[i]) * lines[i * stride + k];
    out[k] += sum;
  }
}

template <class T>
void dotEachColumn(const T* vector, const Matrix<T>& matrix, T* out) {
  for (Index column = 0, step = 0; column < matrix.columns; column += step) {
    step = matrix.columns - column >= 4 ? 4 : 1;
    const auto add = step == 4 ? addDotProducts<4, T> : addDotProducts<1, T>;
    for (Index k = 0, length = 0; k < matrix.rows; k += length) {
      length = std::min(kDotPiece, matrix.rows - k);
      add(vector + k, matrix.at(k, column), matrix.columnStride, length, out + column);
    }
  }
}

template <class T>
void sumScaledRows(const Matrix<T>& row, const Matrix<T>& matrix, T* out) {
  for (Index k = 0, step = 0; k < matrix.rows; k += step) {
    step = matrix.rows - k >= 4 ? 4 : 1;
    const auto add = step == 4 ? addScaledLines<4, T> : addScaledLines<1, T>;
    add(row.at(0, k), row.columnStride, matrix.at(k, 0), matrix.rowStride, matrix.columns, out);
  }
}

}  // namespace

template <class T>
bool multiplyVector(const Matrix<T>& row, const Matrix<T>& matrix, T* out) {
  const bool columnsAreContiguous = matrix.rowStride == 1 && row.columnStride == 1;
  // Narrow rows are better served by the tile kernel, which keeps its sums in registers.
  const bool rowsAreContiguous = matrix.columnStride == 1 && matrix.columns > kPanelWidth<T>;
  if (!columnsAreContiguous && !rowsAreContiguous) return false;
  // Whole vectors, so that the same columns are left for the scalar loops however it is cut.
  const Index width = rowsAreContiguous ? 128 : 4;
  const Index count = ceilDiv(matrix.columns, width);
  parallelFor(count, int64_t{matrix.rows} * width * sizeof(T), [&](Index begin, Index end, int) {
    Matrix<T> part = matrix;
    part.data = matrix.at(0, begin * width);
    part.columns = (end == count ? matrix.columns : end * width) - begin * width;
    T* const sums = out + begin * width;
    std::fill_n(sums, part.columns, T{0});
    if (rowsAreContiguous) {
      sumScaledRows(row, part, sums);
    } else {
      dotEachColumn(row.data, part, sums);
    }
  });
  return true;
}

template bool multiplyVector(const Matrix<float>&, const Matrix<float>&, float*);
template bool multiplyVector(const Matrix<double>&, const Matrix<double>&, double*);
template bool multiplyVector(const Matrix<std::uint32_t>&, const Matrix<std::uint32_t>&,
                             std::uint32_t*);
template bool multiplyVector(const Matrix<std::uint64_t>&, const Matrix<std::uint64_t>&,
                             std::uint64_t*);

}  // namespace stridewise::kernels
