#pragma once

#include "graph/ir/program.h"

// Narrow weights stay narrow, so the steps that widen them are not folded. Their results are
// *deferred*: known, but no constants.
namespace stridewise {

/// A Cast, a DequantizeLinear, or the decoding of a narrow type.
bool isConversion(const Op& op);

/// Whether a few conversions and views make the value of constants. It needs no types.
bool isDeferred(const Program& program, ValueId id);

/// The elements of a constant or a deferred value.
Tensor evaluateDeferred(const Program& program, ValueId id);

/// Repeats in `target` the steps that make a constant or a deferred value. They share its weights.
ValueId copyDeferred(const Program& source, ValueId id, Program& target);

}  // namespace stridewise
