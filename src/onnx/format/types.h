#pragma once

#include <string_view>

#include "shape/type.h"

namespace stridewise::onnx {

/// For a `TensorProto.DataType`. Throws `Unsupported` for one that we lack.
DType dtypeFromCode(int64_t code);

/// Reads a `TypeProto`. Throws `Unsupported` for anything but a tensor of one of our dtypes, a
/// sequence of those, or an optional of either.
Type readType(std::string_view message, size_t depth = 0);

}  // namespace stridewise::onnx
