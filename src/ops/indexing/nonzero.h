#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// The coordinates of the elements that are not zero, in row-major order.
struct NonZero {
  static constexpr std::string_view kName = "NonZero";
  /// NumPy's form, an int32 vector for each axis. Otherwise ONNX's, one int64 `[rank, count]`.
  bool perAxis = false;

  auto attributes() { return std::tie(perAxis); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

/// The slices along `axis`, or without one the elements, for which a bool vector is true. The
/// vector may be shorter than the axis, and may be longer only by false elements. Inputs: x and the
/// vector.
struct Compress {
  static constexpr std::string_view kName = "Compress";
  std::optional<int64_t> axis;

  auto attributes() { return std::tie(axis); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
