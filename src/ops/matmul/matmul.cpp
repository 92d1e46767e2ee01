#include "ops/matmul/matmul.h"

#include "kernels/copy/convert.h"
#include "kernels/matmul/gemm.h"
#include "ops/layout/reshape.h"
#include "ops/matmul/matrix_operands.h"
#include "parallel/parallel.h"
#include "tensor/walk.h"

namespace stridewise {
namespace {

/// With one matrix on the right, a stack on the left is one tall matrix if its strides allow.
void mergeBatchIntoRows(MatrixStacks& stacks) {
  if (stacks.batch.empty() || matrixOrigins(stacks.right).size() != 1) return;
  const Index columns = stacks.result.shape().back();
  const Index rows = stacks.result.size() / columns;
  if (const std::optional<Tensor> tall =
          stacks.left.reshapedView({rows, stacks.left.shape().back()})) {
    stacks.left = *tall;
    stacks.right = reshaped(stacks.right, {tall->dim(1), columns});
    stacks.result = reshaped(stacks.result, {rows, columns});
    stacks.batch.clear();
  }
}

template <class T>
void multiplyEachMatrix(const MatrixStacks& stacks, const Walk& walk) {
  const Index count = walk.size();
  const int64_t cost = int64_t{stacks.result.size()} / count * (stacks.left.shape().back() + 8);
  // Threads share each product, unless there are enough of them to go round.
  const bool sharesStack = count >= Index{4} * threadCount() || !isWorthSharing(cost);
  parallelFor(count, sharesStack ? cost : 0, [&](Index begin, Index end, int) {
    walk.forEach(begin, end, [&](const Walk::Pointers& at) {
      kernels::multiplyMatrices<T>(matrixAt<T>(stacks.left, at[0]),
                                   matrixAt<T>(stacks.right, at[1]),
                                   {reinterpret_cast<T*>(at[2]), stacks.result.shape().back()});
    });
  });
}

void multiplyStacks(MatrixStacks stacks) {
  mergeBatchIntoRows(stacks);
  Walk walk(stacks.batch);
  for (const Tensor* stack : {&stacks.left, &stacks.right, &stacks.result}) {
    walk.add(matrixOrigins(*stack));
  }
  if (stacks.result.dtype() == DType::Float32) {
    multiplyEachMatrix<float>(stacks, walk);
  } else if (stacks.result.dtype() == DType::Float64) {
    multiplyEachMatrix<double>(stacks, walk);
  } else if (stacks.result.itemSize() == 4) {
    multiplyEachMatrix<uint32_t>(stacks, walk);
  } else {
    multiplyEachMatrix<uint64_t>(stacks, walk);
  }
}

}  // namespace

Types MatMul::infer(Operands in) {
  return {productType(in[0], in[1], promote(in[0].dtype, in[1].dtype))};
}

void MatMul::run(Inputs in, Outputs& out) {
  const Tensor& result = out.allocate();
  if (result.size() == 0) return;
  const DType dtype = productDType(result.dtype());
  const Tensor product = dtype == result.dtype() ? result : Tensor::empty(dtype, result.shape());
  multiplyStacks({kernels::converted(in[0], dtype), kernels::converted(in[1], dtype), product});
  if (dtype != result.dtype()) kernels::convertInto(result, product);
}

}  // namespace stridewise
