#include "ops/attention/attention.h"

#include "kernels/attention/attention.h"
#include "kernels/copy/copy.h"
#include "ops/matmul/matrix_operands.h"
#include "tensor/walk.h"

namespace stridewise {
namespace {

/// A result of [batch, heads, queries, columns] is next transposed to put a query's heads side by
/// side, so it is laid out that way from the start.
const Tensor& allocateHeads(Outputs& out) {
  const Extents shape = out.shape();
  if (shape.size() != 4 || !out.allowsAnyLayout()) return out.allocate();
  return out.set(0, Tensor::empty(out.dtype(), shape, {0, 2, 1, 3}));
}

Tensor maskWithContiguousRows(const Tensor& mask, Index keys) {
  Extents shape = mask.rank() > 0 ? mask.shape() : Extents{1};
  shape.back() = keys;
  const Tensor rows = mask.broadcastTo(shape);
  return rows.strides().back() == 1 ? rows : kernels::contiguous(rows);
}

}  // namespace

Types Attention::infer(Operands in) {
  const Type scores = productType(in[0], in[1], DType::Float32);
  return {productType(in.has(3) ? broadcastShapes(scores, in[3]) : scores, in[2], DType::Float32)};
}

void Attention::run(Inputs in, Outputs& out) const {
  const Index keyCount = in[2].dim(in[2].rank() - 2);
  if (keyCount == 0) {
    out.set(0, Tensor::zeros(out.dtype(), out.shape()));
    return;
  }
  const Tensor& result = allocateHeads(out);
  if (result.size() == 0) return;
  const size_t rowAxis = result.rank() - 2;
  const auto stackOf = [&](const Tensor& operand, Index rows, Index columns) {
    Extents shape = result.shape();
    shape[rowAxis] = rows;
    shape.back() = columns;
    return operand.broadcastTo(shape);
  };
  // The mask may stretch a single query or key.
  const Index queryCount = result.dim(rowAxis);
  const Index depth = in[0].shape().back();
  const Tensor queries = stackOf(in[0], queryCount, depth);
  const Tensor keys = stackOf(in[1], depth, keyCount);
  const Tensor mask =
      in.has(3) ? stackOf(maskWithContiguousRows(in[3], keyCount), queryCount, keyCount) : Tensor();

  Walk walk(matrixOrigins(result).shape());
  for (const Tensor* stack : {&result, &queries, &keys, &in[2], &mask}) {
    if (*stack) walk.add(matrixOrigins(*stack));
  }
  kernels::Attention attention(queryCount, keyCount, scale);
  walk.forEach([&](const Walk::Pointers& at) {
    attention.attend({matrixAt<float>(queries, at[1]), matrixAt<float>(keys, at[2]),
                      matrixAt<float>(in[2], at[3]),
                      mask ? matrixAt<float>(mask, at[4]) : kernels::Matrix<float>{}},
                     {reinterpret_cast<float*>(at[0]), result.stride(rowAxis)});
  });
}

}  // namespace stridewise
