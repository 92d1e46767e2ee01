#include "ops/matmul/matrix_operands.h"

#include "base/error.h"

namespace stridewise {
namespace {

Type batchOfMatrices(const Type& type) {
  return {type.dtype, {type.dims.begin(), type.dims.end() - std::min<size_t>(type.rank(), 2)}};
}

}  // namespace

Type productType(const Type& a, const Type& b, DType dtype) {
  if ((a.ranked && a.rank() == 0) || (b.ranked && b.rank() == 0)) {
    fail(ErrorCode::Shape, "cannot multiply ", a, " by ", b, ": a scalar has no axis to sum over");
  }
  if (!a.ranked || !b.ranked) return Type::unranked(dtype);
  const Dim& depth = b.dims[b.rank() == 1 ? 0 : b.rank() - 2];
  if (!mergeDim(a.dims.back(), depth)) {
    fail(ErrorCode::Shape, "cannot multiply ", a, " by ", b, ": the inner sizes ", a.dims.back(),
         " and ", depth, " differ");
  }
  Type result = broadcastShapes(batchOfMatrices(a), batchOfMatrices(b));
  result.dtype = dtype;
  if (a.rank() > 1) result.dims.push_back(a.dims[a.rank() - 2]);
  if (b.rank() > 1) result.dims.push_back(b.dims.back());
  return result;
}

DType productDType(DType dtype) {
  if (itemSize(dtype) >= 4) return dtype;
  return isFloat(dtype) ? DType::Float32 : DType::Int32;
}

MatrixStacks::MatrixStacks(const Tensor& a, const Tensor& b, const Tensor& product)
    : left(a.rank() > 1 ? a : a.view({1, a.dim(0)}, {0, a.stride(0)})),
      right(b.rank() > 1 ? b : b.view({b.dim(0), 1}, {b.stride(0), 0})),
      batch(product.shape()) {
  batch.resize(std::max(left.rank(), right.rank()) - 2);
  Extents shape = batch;
  shape.push_back(left.dim(left.rank() - 2));
  shape.push_back(right.shape().back());
  result = product.reshapedView(shape).value_or(Tensor());
}

Tensor matrixOrigins(const Tensor& stack) {
  return stack.view({stack.shape().begin(), stack.shape().end() - 2},
                    {stack.strides().begin(), stack.strides().end() - 2});
}

}  // namespace stridewise
