#pragma once

#include "kernels/matmul/gemm_panels.h"
#include "tensor/tensor.h"

// The shape rules and views that all matrix products share.
namespace stridewise {

/// The type of `a` times `b` by NumPy's rules.
Type productType(const Type& a, const Type& b, DType dtype);

/// The dtype that products are computed in: float16 widens to float32, narrow integers to 32 bits.
DType productDType(DType dtype);

/// Views of a product's operands and result as stacks of matrices, all of one rank.
struct MatrixStacks {
  Tensor left;
  Tensor right;
  Tensor result;
  /// The axes before the last two.
  Extents batch;

  MatrixStacks(const Tensor& a, const Tensor& b, const Tensor& product);
};

/// The first element of each matrix in a stack, for a `Walk` over the batch.
Tensor matrixOrigins(const Tensor& stack);

/// The matrix of a stack that starts at `origin`.
template <class T>
kernels::Matrix<T> matrixAt(const Tensor& stack, const std::byte* origin) {
  const size_t rows = stack.rank() - 2;
  return {reinterpret_cast<const T*>(origin), stack.dim(rows), stack.dim(rows + 1),
          stack.stride(rows), stack.stride(rows + 1)};
}

template <class T>
kernels::Matrix<T> matrixOf(const Tensor& matrix) {
  return matrixAt<T>(matrix, matrix.bytes());
}

/// The elements of an optional input, or null.
template <class T>
const T* dataOrNull(const Tensor& tensor) {
  return tensor ? tensor.data<T>() : nullptr;
}

}  // namespace stridewise
