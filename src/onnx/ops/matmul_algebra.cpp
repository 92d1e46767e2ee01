#include <cmath>

#include "kernels/copy/convert.h"
#include "onnx/import/adapter.h"
#include "ops/matmul/einsum.h"

namespace stridewise::onnx {
namespace {

/// By elimination with partial pivoting, which overwrites the matrix.
double determinantOf(double* matrix, Index size) {
  double product = 1;
  for (Index k = 0; k < size && product != 0; ++k) {
    double* const top = matrix + k * size;
    double* pivot = top;
    for (Index i = k + 1; i < size; ++i) {
      if (!(std::fabs(matrix[i * size + k]) <= std::fabs(pivot[k]))) pivot = matrix + i * size;
    }
    product *= pivot == top ? pivot[k] : -pivot[k];
    if (pivot != top) std::swap_ranges(top, top + size, pivot);
    for (Index i = k + 1; i < size; ++i) {
      double* const row = matrix + i * size;
      const double share = row[k] / top[k];
      for (Index j = k + 1; j < size; ++j) row[j] -= share * top[j];
    }
  }
  return product;
}

struct Determinant {
  static constexpr std::string_view kName = "Det";

  static Types infer(Operands in) {
    const Type& x = in[0];
    requireFloat(x, "the input");
    if (!x.ranked) return {x};
    if (x.rank() < 2 || !mergeDim(x.dims.back(), x.dims[x.rank() - 2])) {
      fail(ErrorCode::Shape, "the input must hold square matrices, but has shape ", x.dims);
    }
    return {{x.dtype, {x.dims.begin(), x.dims.end() - 2}}};
  }

  static void run(Inputs in, Outputs& out) {
    const Tensor matrices = Tensor::empty(DType::Float64, in[0].shape());
    kernels::convertInto(matrices, in[0]);
    const Tensor result = Tensor::empty(DType::Float64, out.shape());
    const Index size = matrices.shape().back();
    for (Index i = 0; i < result.size(); ++i) {
      result.data<double>()[i] = determinantOf(matrices.data<double>() + i * size * size, size);
    }
    out.set(0, kernels::converted(result, out.dtype()));
  }
};

void lowerEinsum(OnnxNode& node) {
  node.become(Einsum{std::string(node.require<std::string_view>("equation"))});
}

constexpr auto kAlgebraAdapters = std::to_array<Adapter>({
    {"Det", 11, 1, 1, lowerTo<Determinant>},
    {"Einsum", 12, {1, Arity::kAny}, 1, lowerEinsum},
});

}  // namespace

Adapters algebraAdapters() { return kAlgebraAdapters; }

}  // namespace stridewise::onnx
