#pragma once

#include <initializer_list>

#include "ops/core/op.h"

namespace stridewise {

/// `infer` on the actual inputs.
Types inferFor(const Op& op, Inputs inputs);

/// `infer`, then `run`. Results are views or row-major.
Tensors evaluateAll(const Op& op, Inputs inputs);

/// The same for inputs written in place, where `Tensor()` is an omitted one.
Tensors evaluateAll(const Op& op, std::initializer_list<Tensor> inputs);

/// The first output.
Tensor evaluate(const Op& op, std::initializer_list<Tensor> inputs);

}  // namespace stridewise
