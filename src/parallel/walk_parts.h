#pragma once

#include <cstdint>

#include "base/function_ref.h"
#include "tensor/walk.h"

namespace stridewise {

/// Cuts a collapsed walk along one axis, and visits the parts as tasks of a `parallelFor`. Small
/// work is one visit, to `walk` itself. If the innermost axis is cut, no part has under 64 of it,
/// and the last two axes of a dense operand stay dense otherwise.
void forEachPart(Walk& walk, int64_t positionCost, FunctionRef<void(Walk& part)> visit);

}  // namespace stridewise
