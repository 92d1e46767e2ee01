#pragma once

#include "graph/optimize/rewriter.h"

namespace stridewise {

/// `x * 1`, `x / 1`, `x - 0`, and for integers `x + 0`. In floats that turns -0 into 0, and stays.
/// Leaves an Identity for the next rebuild to drop.
void dropNeutralArithmetic(Rewriter& rewriter, const Node& node);

}  // namespace stridewise
