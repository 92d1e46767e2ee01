#pragma once

#include "tensor/tensor.h"

namespace stridewise::kernels {

/// Converts `count` elements, `sourceStride` apart, into a contiguous row, as `convertElement`
/// does. This is how a kernel reads any dtype block by block.
void convertRow(DType to, void* target, DType from, const void* source, Index sourceStride,
                Index count);

/// Converts `source`, broadcast, into `target`. They do not overlap.
void convertInto(const Tensor& target, const Tensor& source);

/// `source` itself if it has that dtype, else a row-major copy.
Tensor converted(const Tensor& source, DType dtype);

}  // namespace stridewise::kernels
