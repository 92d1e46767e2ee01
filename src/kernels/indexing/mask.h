#pragma once

#include "tensor/tensor.h"

// A mask has any layout and dtype, is true where it is not zero, and is read in row-major order.
namespace stridewise::kernels {

Index countTrue(const Tensor& mask);

/// Copies the elements of `source` where `mask`, of the same shape, is true. `target` is
/// contiguous, with one element for each.
void compress(const Tensor& target, const Tensor& source, const Tensor& mask);

/// Writes, for each true element, the sum of its coordinates times `weights`. `target` is
/// contiguous int32, with one element for each.
void weighTruePositions(const Tensor& target, const Tensor& mask, const Extents& weights);

}  // namespace stridewise::kernels
