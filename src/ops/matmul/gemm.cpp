#include "ops/matmul/gemm.h"

#include "kernels/copy/convert.h"
#include "ops/core/eager.h"
#include "ops/elementwise/elementwise.h"
#include "ops/matmul/matmul.h"
#include "ops/matmul/matrix_operands.h"

namespace stridewise {
namespace {

Type requireMatrix(const Type& type, std::string_view role) {
  requireRank(type, 2, role);
  return type.ranked ? type : Type::ofRank(type.dtype, 2);
}

Type gemmOperandType(Type type, bool transposes) {
  if (transposes && type.rank() >= 2) std::swap(type.dims[type.rank() - 2], type.dims.back());
  return type;
}

Tensor gemmOperand(const Tensor& operand, bool transposes) {
  if (!transposes || operand.rank() < 2) return operand;
  Permutation order;
  for (size_t axis = 0; axis < operand.rank(); ++axis) order.push_back(axis);
  std::swap(order[order.size() - 2], order.back());
  return operand.permuted(order);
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
  const Type a = takesAnyRank ? Type(in[0]) : requireMatrix(in[0], "A");
  const Type b = requireMatrix(in[1], "B");
  const Type result =
      productType(gemmOperandType(a, transposesA), gemmOperandType(b, transposesB), dtype);
  if (in.has(2)) {
    requireDType(in[2], dtype, "C");
    checkBroadcastsTo(in[2], result);
  }
  return {result};
}

void Gemm::run(Inputs in, Outputs& out) const {
  const auto operand = [&](size_t i, bool transposes) {
    return kernels::converted(gemmOperand(in[i], transposes), productDType(out.dtype()));
  };
  Tensor result =
      scaledGemmTerm(evaluate(MatMul{}, {operand(0, transposesA), operand(1, transposesB)}), alpha);
  if (in.has(2) && beta != 0) {
    result = evaluate(Binary{BinaryKind::Add}, {result, scaledGemmTerm(in[2], beta)});
  }
  out.set(0, kernels::converted(result, out.dtype()));
}

}  // namespace stridewise
