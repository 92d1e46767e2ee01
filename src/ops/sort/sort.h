#pragma once

#include "ops/core/op.h"

// Both orders are stable: ties go by lower position. NaN is the largest value.
namespace stridewise {

struct Sort {
  static constexpr std::string_view kName = "Sort";
  int64_t axis = -1;
  bool descending = false;
  /// Gives int32 positions in place of the values.
  bool givesPositions = false;

  auto attributes() { return std::tie(axis, descending, givesPositions); }
  std::string_view name() const { return givesPositions ? "ArgSort" : "Sort"; }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

/// The most extreme elements along an axis, in order, and their positions. Inputs: x and k.
struct TopK {
  static constexpr std::string_view kName = "TopK";
  int64_t axis = -1;
  bool largest = true;
  /// int32 or int64.
  DType positions = DType::Int32;

  auto attributes() { return std::tie(axis, largest, positions); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
