#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// `start + i * step` for as long as that is short of `stop`. Inputs: start, stop and step, one
/// element each. It counts in int64 if all three are integers, else in float64.
struct Range {
  static constexpr std::string_view kName = "Range";
  /// Of the result. Default: that of the inputs.
  std::optional<DType> dtype;

  auto attributes() { return std::tie(dtype); }
  Types infer(Operands in) const;
  static void run(Inputs in, Outputs& out);
};

}  // namespace stridewise
