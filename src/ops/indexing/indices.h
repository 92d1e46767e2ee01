#pragma once

#include "kernels/indexing/gather.h"
#include "ops/core/operand.h"
#include "ops/layout/views.h"

// What the operators that take indices share, so that they all report a bad one alike.
namespace stridewise {

/// Throws an `Index` error for the first index outside `[-size, size)`, giving its position.
void checkIndices(const Tensor& indices, size_t axis, const Dim& size);

/// The same for `infer`, if the indices are a constant of a graph or the axis is empty. With the
/// data at hand too, it is left to `run`, which checks as it goes.
void checkKnownIndices(const Operand& indices, const Operand& data, size_t axis);

/// Adds the offsets of `indices` along an axis of `data` to `offsets`, once they are checked.
void addCheckedOffsets(const Tensor& offsets, const Tensor& indices, const Tensor& data,
                       size_t axis);

/// The lookup that puts the axes of `indices` before axis `place` of `others`.
kernels::Lookup lookupAmong(const Tensor& others, size_t place, const Tensor& indices,
                            kernels::IndexedAxis axis);

}  // namespace stridewise
