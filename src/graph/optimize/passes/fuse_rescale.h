#pragma once

#include "graph/optimize/rewriter.h"

namespace stridewise {

/// Moves the Cast to float32 and the Mul by a scale that follow a packed MatMulInteger into it.
void fuseRescale(Rewriter& rewriter, const Node& node);

}  // namespace stridewise
