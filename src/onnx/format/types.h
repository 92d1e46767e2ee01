#pragma once

#include <optional>
#include <string_view>

#include "ops/quantized/narrow_type.h"
#include "shape/type.h"

namespace stridewise::onnx {

/// For a `TensorProto.DataType`. Throws `Unsupported` for one that we lack.
DType dtypeFromCode(int64_t code);

/// For a `TensorProto.DataType` that only weights may have.
std::optional<NarrowType> narrowTypeFromCode(int64_t code);

/// Throws `Unsupported` for such a type anywhere else.
[[noreturn]] void refuseNarrowType(NarrowType type);

/// Reads a `TypeProto`. Throws `Unsupported` for anything but a tensor of one of our dtypes, a
/// sequence of those, or an optional of either.
Type readType(std::string_view message, size_t depth = 0);

}  // namespace stridewise::onnx
