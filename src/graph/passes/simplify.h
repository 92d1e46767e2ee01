#pragma once

#include "graph/rewriter.h"

// These leave an Identity, or an operator that is one, for the next rebuild to drop.
namespace stridewise {

/// `x * 1`, `x / 1`, `x - 0`, and for integers `x + 0`. In floats that turns -0 into 0, and stays.
void dropNeutralArithmetic(Rewriter& rewriter, const Node& node);

/// A transpose of a transpose is one.
void mergeTransposes(Rewriter& rewriter, const Node& node);

}  // namespace stridewise
