#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// NumPy's matmul: the last two axes multiply, the others broadcast, and a vector counts as a
/// matrix whose added axis is dropped from the result. Dtypes promote, and integers wrap.
struct MatMul {
  static constexpr std::string_view kName = "MatMul";

  static Types infer(Operands in);
  static void run(Inputs in, Outputs& out);
};

}  // namespace stridewise
