#pragma once

#include "tensor/tensor.h"

namespace stridewise::kernels {

/// For each value, how many elements of an ascending vector are below it or, with `afterEquals`,
/// not above it. NaN is the largest value. The two have one dtype: int32, int64, uint64, float32 or
/// float64. The values and the int32 positions are row-major.
void searchSorted(const Tensor& positions, const Tensor& sorted, const Tensor& values,
                  bool afterEquals);

}  // namespace stridewise::kernels
