#pragma once

#include <functional>
#include <span>
#include <string>

#include "tensor/tensor.h"

// NumPy's .npy format, as numpy.lib.format describes it.
namespace stridewise {

/// Fills `out` with the bytes of a file from `offset` on.
using ReadRange = std::function<void(uint64_t offset, std::span<std::byte> out)>;

/// Reads a file of `size` bytes, in version 1, 2 or 3 and either byte order. One in Fortran order
/// gives a transposed view. Throws a `Value` error that says what is wrong with it.
Tensor readNpy(uint64_t size, const ReadRange& read);

/// What NumPy writes in front of the row-major elements of such a tensor.
std::string npyHeader(DType dtype, const Extents& shape);

}  // namespace stridewise
