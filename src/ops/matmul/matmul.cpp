#include "ops/matmul/matmul.h"

#include "kernels/copy/convert.h"
#include "kernels/copy/copy.h"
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

Types PackedMatMul::infer(Operands in) const {
  if (isGemm) {
    requireDType(in[0], DType::Float32, "A");
    requireRank(in[0], 2, "A");
  }
  const Type x = isGemm && !in[0].ranked ? Type::ofRank(in[0].dtype, 2) : Type(in[0]);
  const Type result =
      productType(x, {in[1].dtype, {in[1].dims[1], columns}}, promote(x.dtype, in[1].dtype));
  return {in.has(3) ? mergeShapes(result, in[3]) : result};
}

void PackedMatMul::run(Inputs in, Outputs& out) const {
  const Index depth = in[1].dim(1);
  if (out.dtype() != DType::Float32) {
    // The graph was retyped to float64 after its weights were packed.
    const Tensor padded = reshaped(in[1].permuted({1, 0, 2}), {depth, in[1].size() / depth});
    const Tensor matrix = padded.narrowed(1, 0, columns);
    MatMul::run(std::array{&in[0], &matrix}, out);
    return;
  }
  const Tensor& result = out.allocate();
  if (result.size() == 0) return;
  const Tensor rows =
      reshaped(kernels::converted(in[0], DType::Float32), {result.size() / columns, depth});
  const Tensor addend = in.has(3) ? kernels::contiguous(in[3]) : Tensor();
  kernels::multiplyPanels<float>(
      matrixOf<float>(rows), kernels::PackedPanels<float>(in[1].data<float>(), depth, columns),
      {result.data<float>(), columns, in.has(2) ? in[2].data<float>() : nullptr,
       dataOrNull<float>(addend), clamp});
}

Tensor packMatrix(const Tensor& matrix) {
  Tensor packed = Tensor::empty(DType::Float32, {kernels::panelCount<float>(matrix.dim(1)),
                                                 matrix.dim(0), kernels::kPanelWidth<float>});
  kernels::MatrixPanels<float>(matrixOf<float>(matrix)).packInto(packed.data<float>());
  return packed;
}

}  // namespace stridewise
