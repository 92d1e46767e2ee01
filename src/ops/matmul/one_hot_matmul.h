#pragma once

#include "ops/matmul/matmul.h"

namespace stridewise {

/// A PackedMatMul whose left operand would be one-hot. Inputs: ids with a last axis of 1, and the
/// packed weights. Each id picks the row of that number, or zeros if there is none.
struct OneHotMatMul {
  static constexpr std::string_view kName = MatMul::kName;
  Index columns = 0;

  auto attributes() { return std::tie(columns); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
