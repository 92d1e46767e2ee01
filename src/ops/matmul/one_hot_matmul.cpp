#include "ops/matmul/one_hot_matmul.h"

#include <cmath>

#include "kernels/copy/convert.h"
#include "kernels/copy/copy.h"
#include "kernels/matmul/gemm_panels.h"

namespace stridewise {

Types OneHotMatMul::infer(Operands in) const {
  Type result = in[0].withDType(DType::Float32);
  result.dims.back() = columns;
  return {result};
}

void OneHotMatMul::run(Inputs in, Outputs& out) const {
  constexpr Index kWidth = kernels::kPanelWidth<float>;
  const Tensor ids = kernels::contiguous(kernels::converted(in[0], DType::Float64));
  const Tensor& panels = in[1];
  float* row = out.allocate().data<float>();
  for (Index i = 0; i < ids.size(); ++i, row += columns) {
    const double id = ids.data<double>()[i];
    if (id < 0 || id >= static_cast<double>(panels.dim(1)) || id != std::trunc(id)) {
      std::fill_n(row, columns, 0.0F);
      continue;
    }
    const float* weights = panels.data<float>() + static_cast<Index>(id) * kWidth;
    Index column = 0;
    for (; column + kWidth <= columns; column += kWidth, weights += panels.stride(0)) {
      for (Index lane = 0; lane < kWidth; ++lane) row[column + lane] = weights[lane];
    }
    if (column < columns) std::copy_n(weights, columns - column, row + column);
  }
}

}  // namespace stridewise
