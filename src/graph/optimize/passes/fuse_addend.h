#pragma once

#include "graph/optimize/rewriter.h"

namespace stridewise {

/// Moves the Add of a tensor of the same type, such as a residual, into the store of the packed
/// product or convolution before it.
void fuseAddend(Rewriter& rewriter, const Node& node);

}  // namespace stridewise
