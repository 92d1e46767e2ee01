#pragma once

#include "kernels/reduce/reduce.h"
#include "ops/core/op.h"

namespace stridewise {

using kernels::Reduction;

/// Combines the elements along some axes. Inputs: x, and optionally the axes. Without any axis it
/// reduces them all.
struct Reduce {
  static constexpr std::string_view kName = "Reduce";
  /// Any but ArgMax and ArgMin, which are `ArgReduce`.
  Reduction reduction = Reduction::Sum;
  bool keepDims = false;
  /// Without any axis, each element is reduced alone.
  bool noopWithEmptyAxes = false;
  /// Sums and products of integers have 64 bits, their statistics are floats, and a repeated axis
  /// is an error. Otherwise the result keeps the dtype and a repeat counts once.
  bool followsNumpy = false;
  /// A variance divides by the count less this.
  double correction = 0;

  auto attributes() {
    return std::tie(reduction, keepDims, noopWithEmptyAxes, followsNumpy, correction);
  }
  std::string_view name() const;
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
  /// Of the result. Throws for a dtype that it does not take.
  DType dtypeFor(DType dtype) const;
  /// The axes that `given` stands for.
  AxisSet axesOf(const Ints& given, size_t rank) const;
};

/// The position of the first extreme or NaN along an axis; without one, in the flattened input.
struct ArgReduce {
  static constexpr std::string_view kName = "ArgReduce";
  bool largest = true;
  std::optional<int64_t> axis;
  bool keepDims = false;
  /// The last extreme instead.
  bool selectsLast = false;
  /// int32 or int64.
  DType positions = DType::Int32;

  auto attributes() { return std::tie(largest, axis, keepDims, selectsLast, positions); }
  std::string_view name() const { return largest ? "ArgMax" : "ArgMin"; }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
  AxisSet axesOf(size_t rank) const;
};

}  // namespace stridewise
