#pragma once

#include "tensor/tensor.h"

namespace stridewise::kernels {

/// Fourier transforms of `length` points, along the last axis but one of `x`. The last axis holds
/// a real part and perhaps an imaginary one. Lines are cut, or padded with zeros, to that length,
/// and multiplied by `window`, which is contiguous or absent. `out` takes the first bins; if it is
/// real, `x` is the first half of a symmetric spectrum. All are float32, or all float64.
void transformLines(const Tensor& out, const Tensor& x, const Tensor& window, Index length,
                    bool inverse);

}  // namespace stridewise::kernels
