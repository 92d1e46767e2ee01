#pragma once

#include "graph/optimize/rewriter.h"

namespace stridewise {

/// Moves a Relu, or a Clip with constant bounds, into the store of the packed product or
/// convolution before it.
void fuseClamp(Rewriter& rewriter, const Node& node);

}  // namespace stridewise
