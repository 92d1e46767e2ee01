#pragma once

#include "tensor/buffer.h"
#include "tensor/tensor.h"

namespace stridewise::kernels {

/// How each position of a resized axis reads the old one: a weighted run of `width` positions.
struct Taps {
  /// A part of a run.
  struct Span {
    Index begin;
    Index end;
  };

  Taps(Index positions, Index run)
      : count(positions),
        width(run),
        first(positions),
        weights(int64_t{positions} * run),
        read(positions) {
    std::fill_n(read.data(), positions, Span{0, run});
  }

  /// For an axis that stays as it is.
  static Taps identity(Index size);

  Index count;
  Index width;
  /// Where each run starts. All runs lie inside the old axis.
  Buffer<int32_t> first;
  /// `width` for each position.
  Buffer<double> weights;
  /// What the filter reaches of each run. The rest has weight 0, and a NaN there must not count.
  Buffer<Span> read;
};

/// The dtype that sums of `dtype` are made in.
DType blendingDType(DType dtype);

// Both take row-major, non-empty [planes, height, width, channels], and resize the middle axes.

/// Moves bits, for taps of width 1.
void resampleNearest(const Tensor& target, const Tensor& source, const Taps& rows,
                     const Taps& columns);

/// An integer `target` is rounded to nearest even, and saturates.
void resampleWeighted(const Tensor& target, const Tensor& source, const Taps& rows,
                      const Taps& columns);

}  // namespace stridewise::kernels
