#pragma once

#include "base/index.h"
#include "kernels/copy/copy_bytes.h"
#include "kernels/copy/copy_tile.h"
#include "kernels/matmul/gemm_tile.h"

namespace stridewise::kernels {

/// Copies a tile whose target has contiguous rows, with the loop that suits its source.
void copyIntoRows(size_t width, const CopyTile& tile);

/// A matrix with any strides.
template <class T>
struct Matrix {
  const T* data;
  Index rows;
  Index columns;
  Index rowStride;
  Index columnStride;

  [[nodiscard]] const T* at(Index row, Index column) const {
    return data + row * rowStride + column * columnStride;
  }
  [[nodiscard]] Matrix transposed() const { return {data, columns, rows, columnStride, rowStride}; }
  [[nodiscard]] Matrix rowRange(Index first, Index count) const {
    return {at(first, 0), count, columns, rowStride, columnStride};
  }
};

/// For a positive `count`, which may be too small to repay a call to `memcpy`.
template <class T>
void copyValues(T* to, const T* from, Index count) {
  copyBytes(reinterpret_cast<std::byte*>(to), reinterpret_cast<const std::byte*>(from),
            static_cast<size_t>(count) * sizeof(T));
}

/// Copies a matrix that is not empty into contiguous rows that lie `outStride` apart.
template <class T>
void copyMatrix(const Matrix<T>& source, T* out, Index outStride) {
  copyIntoRows(sizeof(T), {reinterpret_cast<std::byte*>(out),
                           reinterpret_cast<const std::byte*>(source.data),
                           {source.rows, outStride, source.rowStride},
                           {source.columns, 1, source.columnStride}});
}

/// Panels that `columns` columns fill; the last is padded with zeros.
template <class T>
constexpr Index panelCount(Index columns) {
  return columns / kPanelWidth<T> + (columns % kPanelWidth<T> != 0 ? 1 : 0);
}

/// The right operand of a product, handed out a panel at a time.
template <class T>
class Panels {
 public:
  explicit Panels(Index columns) : columns_(columns) {}
  virtual ~Panels() = default;

  [[nodiscard]] Index columns() const { return columns_; }

  /// Rows [begin, begin + count) of the panel that starts at `column`, as a contiguous
  /// [count, kPanelWidth] block. It is built in `scratch` unless it already exists.
  virtual const T* panel(Index column, Index begin, Index count, T* scratch) const = 0;

 private:
  Index columns_;
};

/// Panels cut from a matrix as they are needed, so a transposed view is never copied whole.
template <class T>
class MatrixPanels final : public Panels<T> {
 public:
  explicit MatrixPanels(const Matrix<T>& matrix) : Panels<T>(matrix.columns), matrix_(matrix) {}

  const T* panel(Index column, Index begin, Index count, T* scratch) const override;

  /// Writes all panels, as [panelCount, rows, kPanelWidth].
  void packInto(T* packed) const {
    for (Index column = 0; column < matrix_.columns; column += kPanelWidth<T>) {
      panel(column, 0, matrix_.rows, packed + column * matrix_.rows);
    }
  }

 private:
  Matrix<T> matrix_;
};

/// Panels that were packed ahead of time, as [panelCount, depth, kPanelWidth].
template <class T>
class PackedPanels final : public Panels<T> {
 public:
  PackedPanels(const T* packed, Index depth, Index columns)
      : Panels<T>(columns), packed_(packed), depth_(depth) {}

  const T* panel(Index column, Index begin, Index /*count*/, T* /*scratch*/) const override {
    return packed_ + column * depth_ + begin * kPanelWidth<T>;
  }

 private:
  const T* packed_;
  Index depth_;
};

}  // namespace stridewise::kernels
