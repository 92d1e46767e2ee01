#pragma once

#include "kernels/matmul/gemm_panels.h"

namespace stridewise::kernels {

/// out = row × matrix, for a single `row` of non-zero length, reading the matrix once and in
/// memory order. Returns false, having done nothing, if the strides allow no such order.
template <class T>
bool multiplyVector(const Matrix<T>& row, const Matrix<T>& matrix, T* out);

}  // namespace stridewise::kernels
