#include "ops/gemm.h"

#include "kernels/convert.h"
#include "ops/eager.h"
#include "ops/elementwise.h"
#include "ops/matmul.h"
#include "ops/matrix_operands.h"

namespace stridewise {
namespace {

Type gemmOperandType(const Type& matrix, bool transposes, std::string_view role) {
  requireRank(matrix, 2, role);
  Type type = matrix.ranked ? matrix : Type::ofRank(matrix.dtype, 2);
  if (transposes) std::swap(type.dims[0], type.dims[1]);
  return type;
}

/// Integers are scaled in float64, and stay exact when there is nothing to scale by.
Tensor scaledGemmTerm(const Tensor& term, float factor) {
  if (factor == 1) return term;
  return evaluate(
      Binary{BinaryKind::Mul},
      {term, isFloat(term.dtype()) ? Tensor::scalar(factor) : Tensor::scalar<double>(factor)});
}

}  // namespace

Types Gemm::infer(Operands in) const {
  const DType dtype = in[0].dtype;
  requireDType(in[1], dtype, "B");
  const Type result = productType(gemmOperandType(in[0], transposesA, "A"),
                                  gemmOperandType(in[1], transposesB, "B"), dtype);
  if (in.has(2)) {
    requireDType(in[2], dtype, "C");
    checkBroadcastsTo(in[2], result);
  }
  return {result};
}

void Gemm::run(Inputs in, Outputs& out) const {
  const auto operand = [&](size_t i, bool transposes) {
    return kernels::converted(transposes ? in[i].permuted({1, 0}) : in[i],
                              productDType(out.dtype()));
  };
  Tensor result =
      scaledGemmTerm(evaluate(MatMul{}, {operand(0, transposesA), operand(1, transposesB)}), alpha);
  if (in.has(2) && beta != 0) {
    result = evaluate(Binary{BinaryKind::Add}, {result, scaledGemmTerm(in[2], beta)});
  }
  out.set(0, kernels::converted(result, out.dtype()));
}

}  // namespace stridewise
