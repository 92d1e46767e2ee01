#pragma once

#include <optional>

#include "ops/core/op.h"

// Small integer and bool tensors carry their elements as symbolic dimensions. That is what resolves
// a chain of Shape, Gather, Concat and Reshape to names.
namespace stridewise {

/// Whether a value of this type is small enough, and of a dtype, to carry its elements.
bool mayHaveContents(const Type& type);

/// The elements of an operator's only output, in row-major order, where they follow from what is
/// known of its inputs.
std::optional<Dims> inferContents(const Op& op, Operands in, const Type& out);

/// The tensor that the contents spell, if all of them are known.
std::optional<Tensor> tensorOfContents(const Type& type, const Dims& contents);

}  // namespace stridewise
