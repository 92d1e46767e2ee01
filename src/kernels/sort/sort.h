#pragma once

#include "tensor/tensor.h"

namespace stridewise::kernels {

/// Sorts each line of `x` along `axis`, and keeps as many of its first elements as the outputs have
/// room for. The order is stable, NaN is the largest value, and -0 equals 0. Either output may be
/// absent; `positions` is int32 or int64.
void sortInto(const Tensor& values, const Tensor& positions, const Tensor& x, size_t axis,
              bool descending);

}  // namespace stridewise::kernels
