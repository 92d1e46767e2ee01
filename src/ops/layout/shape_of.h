#pragma once

#include <limits>

#include "ops/core/op.h"

namespace stridewise {

/// The sizes of axes `[start, end)` of x, as int64. The bounds count from the end and clamp.
struct ShapeOf {
  static constexpr std::string_view kName = "Shape";
  int64_t start = 0;
  int64_t end = std::numeric_limits<int64_t>::max();

  auto attributes() { return std::tie(start, end); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
  /// The elements of the result, for a known rank.
  Dims sizesOf(const Type& x) const;
};

/// The number of elements of x, as an int64 scalar.
struct SizeOf {
  static constexpr std::string_view kName = "Size";

  static Types infer(Operands /*in*/) { return {Type{DType::Int64, {}}}; }
  static void run(Inputs in, Outputs& out) { out.set(0, Tensor::scalar<int64_t>(in[0].size())); }
};

}  // namespace stridewise
