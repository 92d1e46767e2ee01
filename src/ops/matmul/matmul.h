#pragma once

#include "kernels/matmul/gemm_tile.h"
#include "ops/core/op.h"

namespace stridewise {

/// NumPy's matmul: the last two axes multiply, the others broadcast, and a vector counts as a
/// matrix whose added axis is dropped from the result. Dtypes promote, and integers wrap.
struct MatMul {
  static constexpr std::string_view kName = "MatMul";

  static Types infer(Operands in);
  static void run(Inputs in, Outputs& out);
};

/// A float32 MatMul or Gemm whose right operand was packed when the graph was built. Inputs: x,
/// what `packMatrix` gave, and optionally a bias per column and an addend of the result's shape.
struct PackedMatMul {
  Index columns = 0;
  /// Whether it stands for a Gemm, which takes only a matrix for x.
  bool isGemm = false;
  kernels::Clamp clamp = {};

  auto attributes() { return std::tie(columns, isGemm, clamp); }
  std::string_view name() const { return isGemm ? "Gemm" : MatMul::kName; }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

/// A float32 matrix as panels: [panels, rows, panel width].
Tensor packMatrix(const Tensor& matrix);

}  // namespace stridewise
