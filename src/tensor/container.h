#pragma once

#include <span>

#include "tensor/tensor.h"

// Sequences and absent optionals travel through a graph as `Tensor` handles with no elements of
// their own. Their types keep them from every operator that does not take containers. An optional
// that is present is just its value.
namespace stridewise {

Tensor sequenceOf(DType dtype, std::span<const Tensor> elements);

/// Lasts until the next `appended`.
std::span<const Tensor> elementsOfSequence(const Tensor& sequence);

/// A longer sequence. Appending to the latest one takes constant time, and leaves it as it was.
Tensor appended(const Tensor& sequence, const Tensor& element);

Tensor absentValue();

bool isSequence(const Tensor& value);
bool isAbsent(const Tensor& value);

}  // namespace stridewise
