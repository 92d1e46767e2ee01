#pragma once

#include "kernels/copy/plane.h"
#include "kernels/reduce/reduce.h"

namespace stridewise::kernels {

/// The running results for one tile of outputs.
struct Totals {
  static constexpr Index kCapacity = 2048;

  template <class T>
  T* values() {
    return reinterpret_cast<T*>(valueBytes);
  }
  /// Beside each value: the position of an extreme, or the rounding error of a float64 sum.
  template <class T>
  T* extras() {
    return reinterpret_cast<T*>(extraBytes);
  }

  alignas(64) std::byte valueBytes[kCapacity * 8];
  alignas(64) std::byte extraBytes[kCapacity * 8];
};

/// Where a plane lies: its first output in the tile, and its positions along the reduced axis.
struct Place {
  Index output;
  Index position;
  Index positionStep;
};

/// The arithmetic of one reduction on one dtype. Its planes have an inner stride of 1.
struct Reducer {
  DType input;
  DType total;
  void (*start)(Totals& totals, Index count);
  /// Reduces each row into one total.
  void (*rows)(Totals& totals, const Plane& plane, const Place& place);
  /// Reduces each column into one total. The rows are at least a vector long.
  void (*columns)(Totals& totals, const Plane& plane, const Place& place);
  /// Merges total `i` into total `i % period`, for each `i` below `count`, and completes those.
  void (*finish)(Totals& totals, Index count, Index period);
};

/// The reducer for Sum, SumSquare, Prod, Max, Min, ArgMax or ArgMin whose input holds every value
/// of `dtype`. Integer sums and products are int64, and float ones float64.
const Reducer& reducerFor(Reduction reduction, DType dtype);

/// Up to this many bytes have a sum that float32 holds, and a mean that it truncates correctly.
inline constexpr Index kMostInShortByteSum = 1 << 16;

/// Sums bytes into int32, which is far quicker where each output has few terms, as a pixel does.
const Reducer& shortByteSum();

}  // namespace stridewise::kernels
