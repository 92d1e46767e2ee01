#pragma once

#include "tensor/tensor.h"

namespace stridewise::kernels {

/// Running sums along `axis` into `out`, which is dense and may be `x`. Floats add up in float64.
/// With `exclusive`, each sum leaves out its own element; with `reverse`, they run from the end.
void cumsumInto(const Tensor& out, const Tensor& x, size_t axis, bool exclusive, bool reverse);

}  // namespace stridewise::kernels
