#pragma once

#include "tensor/tensor.h"

namespace stridewise::kernels {

/// Copies the bits of `source`, broadcast, into `target`. They have one width and do not overlap.
void copyInto(const Tensor& target, const Tensor& source);

/// A row-major copy.
Tensor copyOf(const Tensor& source);

/// `source` itself if it is row-major, else a copy.
Tensor contiguous(const Tensor& source);

}  // namespace stridewise::kernels
