#pragma once

#include "tensor/tensor.h"

namespace stridewise::kernels {

/// Fills the dense `target` from `x` where `condition` is not zero, and from `y` elsewhere. All
/// three broadcast and are converted as needed. One that overlaps `target` is the very same view.
void select(const Tensor& target, const Tensor& condition, const Tensor& x, const Tensor& y);

}  // namespace stridewise::kernels
