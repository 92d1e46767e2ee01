#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// The distinct elements, or slices along `axis`; all NaNs are one. Also gives three vectors: where
/// each first occurs, which of them each element or slice is, and how often each occurs.
struct Unique {
  static constexpr std::string_view kName = "Unique";
  std::optional<int64_t> axis;
  /// Otherwise they come in the order in which they first occur.
  bool sorted = true;
  /// Of the three vectors: int32 or int64.
  DType positions = DType::Int32;

  auto attributes() { return std::tie(axis, sorted, positions); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
