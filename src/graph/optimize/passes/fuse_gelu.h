#pragma once

#include "graph/optimize/rewriter.h"

namespace stridewise {

/// Recognises `0.5 * x * (1 + erf(x / sqrt(2)))` and its tanh approximation, in float32, with the
/// factors in any order.
void fuseGelu(Rewriter& rewriter, const Node& node);

}  // namespace stridewise
