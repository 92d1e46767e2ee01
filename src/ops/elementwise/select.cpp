#include "ops/elementwise/select.h"

#include "kernels/elementwise/select.h"

namespace stridewise {

Types Where::infer(Operands in) {
  Type result = broadcastShapes(broadcastShapes(in[0], in[1]), in[2]);
  result.dtype = promote(in[1].dtype, in[2].dtype);
  return {result};
}

void Where::run(Inputs in, Outputs& out) {
  kernels::select(out.allocateElementwise(in), in[0], in[1], in[2]);
}

Types Select::infer(Operands in) {
  requireDType(in[0], DType::Bool, "the condition");
  if (in[1].dtype != in[2].dtype) {
    fail(ErrorCode::DType, "x and y must have one dtype, not ", in[1].dtype, " and ", in[2].dtype);
  }
  const Type result = mergeShapes(mergeShapes(in[0], in[1]), in[2]);
  // A name that wins a merge drops the other side's bounds, so the other pairs may still clash.
  mergeShapes(in[0], in[2]);
  mergeShapes(in[1], in[2]);
  return {result.withDType(in[1].dtype)};
}

}  // namespace stridewise
