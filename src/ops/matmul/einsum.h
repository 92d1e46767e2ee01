#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// NumPy's einsum, as in "bij,bjk->bik". Dtypes promote, and a size of 1 broadcasts. It multiplies
/// two operands at a time, always those whose product is smallest.
struct Einsum {
  static constexpr std::string_view kName = "Einsum";
  std::string equation;

  auto attributes() { return std::tie(equation); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
