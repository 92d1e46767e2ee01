#pragma once

#include "kernels/matmul/gemm_panels.h"

namespace stridewise::kernels {

/// The two products of attention, for a block of queries that share their keys and values.
struct AttentionProducts {
  Matrix<float> keys;    ///< [depth, keys]
  Matrix<float> values;  ///< [keys, columns]
  /// Room for both as panels. Null to read them where they lie, which suits a few queries.
  float* panels;
  /// [rows, scoreStride], with room for a panel past the last key.
  float* scores;
  Index scoreStride;
  /// [rows, sumStride], in whole panels.
  float* sums;
  Index sumStride;

  /// Whether each key and each value is a contiguous row of whole vectors.
  static bool canReadInPlace(const Matrix<float>& keys, const Matrix<float>& values);

  void pack() const;
  /// scores = queries × keys, at least for the keys from `begin` up to `end`.
  void multiplyKeys(const float* const* queries, Index rows, Index begin, Index end) const;
  /// sums = scores × values, over those keys alone.
  void multiplyValues(Index rows, Index begin, Index end) const;
};

/// The most queries in a block.
inline constexpr Index kMostAttentionRows = 32;

}  // namespace stridewise::kernels
