#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// `alpha * a × b + beta * c`, for two matrices and an optional c that broadcasts to their product.
/// As in BLAS, c is not read when `beta` is 0.
struct Gemm {
  static constexpr std::string_view kName = "Gemm";
  float alpha = 1;
  float beta = 1;
  bool transposesA = false;
  bool transposesB = false;
  /// Whether a may also be a vector, or a stack of matrices of which each is transposed.
  bool takesAnyRank = false;

  auto attributes() { return std::tie(alpha, beta, transposesA, transposesB, takesAnyRank); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
